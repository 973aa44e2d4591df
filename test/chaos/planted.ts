/** Faults that are put into the Lua or the TypeScript on purpose, to show that the checkers can fail. */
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

export interface SourceEdit {
  file: string;
  passage: string;
  replacement: string;
}

export const SOURCE_PLANTS: Partial<Record<Plant, SourceEdit>> = {
  "failed member's writes": {
    file: "src/data/group.ts",
    passage: "this.#accept(result.value);",
    replacement: "this.#accept(result.value); else if (this.#served > 0) this.#accept({ draft });",
  },
};

export const LUA_PLANTS: Partial<Record<Plant, (redis: RedisClient) => RedisClient>> = {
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
  "double credit": patching(
    "data/commit",
    "for position = 1, #data.step_lives do\n    local at",
    "for position = 1, 0 do local at",
  ),
  "half-sold cart": patching(
    "objects/inventory-confirm",
    "in ipairs(saves) do",
    "in ipairs({ saves[1] }) do",
  ),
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
