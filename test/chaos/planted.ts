/** Faults that are put into the Lua on purpose, to show that the checkers can fail. */
import type { RedisClient } from "../../src/index.js";
import { invalidate } from "../../src/redis/scripts/guards.generated.js";
import { acquire, release } from "../../src/redis/scripts/lock.generated.js";
import { patching } from "../../tooling/patched-client.js";
import type { Plant } from "./order.js";

export const PLANTS: Record<Plant, (redis: RedisClient) => RedisClient> = {
  "release by anyone": patching(
    release,
    'holders.drop_hold(lock, "#" .. hold.id)',
    "table.remove(lock.holders, 1)",
  ),
  stall: patching(acquire, "if #obstacles.locks == 0", "if ARGS.polls == 1 and #obstacles.locks == 0"),
  "second loader": patching(
    invalidate,
    "hold.next_token()",
    'if running then receipts.add(lock, running.ids, "forced") lock.holders = {} end hold.next_token()',
  ),
};
