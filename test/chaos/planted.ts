/** Faults that are put into the Lua on purpose, to show that the checkers can fail. */
import type { RedisClient } from "../../src/index.js";
import { patching } from "../../tooling/patched-client.js";
import type { Plant } from "./order.js";

const stallLocks = patching(
  "lock/acquire",
  "if #obstacles.locks == 0",
  "if ARGS.polls == 1 and #obstacles.locks == 0",
);
const stallGuards = patching(
  "guards/claim",
  "if hold.own() then",
  'if ARGS.awaited_token > 0 then return text.reply({ "running", 1000, 1, "", 0 }) elseif hold.own() then',
);

export const PLANTS: Record<Plant, (redis: RedisClient) => RedisClient> = {
  "release by anyone": patching(
    "lock/release",
    'holders.drop_hold(lock, "#" .. hold.id)',
    "table.remove(lock.holders, 1)",
  ),
  stall: (redis) => stallLocks(stallGuards(redis)),
  "second loader": patching(
    "guards/invalidate",
    "hold.next_token()",
    'if running then lock.receipts = lock.receipts .. running.ids .. "f" .. string.format("%.0f", running.expiry + 60000) lock.holders = {} end hold.next_token()',
  ),
  "torn write": patching(
    "data/commit",
    "if #sets == 1 then",
    "if #sets == 3 then table.remove(sets, 2) end if #sets == 1 then",
  ),
  "double credit": patching("data/commit", "if #sets == 1 then", "table.remove(sets) if #sets == 1 then"),
  oversale: patching(
    "objects/inventory-reserve",
    "self.totals.added - self.totals.sold",
    "self.totals.added",
  ),
  "skipped step": patching(
    "guards/claim",
    "elseif running then",
    'elseif running and KEYS[1]:find("{step:") then return text.reply({ "stored", "", "" }) elseif running then',
  ),
};
