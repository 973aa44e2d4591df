// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const claim: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.results, "local ttl, fingerprint, awaited_token = tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4])\nlocal leaves_receipt = ARGV[5] == \"1\"\nlocal result = results.parse(hold.load(1), awaited_token)\nlocal running = hold.locks[1].holders[1]\nif hold.own() then\nreturn hold.reply_held()\nelseif result then\nreturn result.fingerprint == fingerprint and \"stored\\n\" .. result.payload or \"mismatch\"\nelseif running then\nif leaves_receipt then\nhold.finish(\"abandoned\")\nhold.save()\nend\nlocal reply = text.reply({ \"running\", running.expiry - clock.now, running.token })\nreturn running.label == fingerprint and reply or \"mismatch\"\nelseif hold.outcome then\nreturn hold.outcome == \"abandoned\" and text.reply({ \"running\", 1, 0 }) or hold.reply_lost()\nend\nhold.grant({ mode = \"w\", permits = 0, limit = 0 }, ttl, fingerprint)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "0c5ba886b5ac7642e6c86aa7b9c8b7cd80763618",
  keyLockingSha: "3a1c443380996f0c05a6abd85f3a4fe32b733eab",
};

export const complete: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.results, "local token, life, can_be_invalidated = tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[5] == \"1\"\nlocal result = results.parse(hold.load(1), token)\nlocal lock = hold.locks[1]\nif hold.outcome == \"completed\" or (result and result.token == token) then\nreturn \"already-released\"\nend\nlocal is_latest = lock.token == token or (lock.token < token and not can_be_invalidated)\nif result or not is_latest or (hold.outcome or \"lapsed\") ~= \"lapsed\" then\nreturn hold.reply_lost(token)\nend\nresults.save(KEYS[3], { token = token, fingerprint = ARGV[4], payload = ARGV[6] }, life)\nlock.holders = {}\nhold.finish(\"completed\")\nhold.next_token()\nhold.save()\nreturn text.reply({ \"released\", math.max(0, clock.now - token / 1000) })\n"],
  sha: "1e342fa46b9c3c7a167662a8fbc719fb7e08df19",
  keyLockingSha: "1c3d9ac32aecf6ab619a5e2856ee7c43b330335d",
};

export const invalidate: Script = {
  parts: [include.clock, include.text, include.receipts, include.record, "local lock = record.parse(KEYS[1], redis.call(\"GET\", KEYS[1]))\nfor _, holder in ipairs(lock.holders) do\nreceipts.add(lock, holder.ids, \"forced\")\nend\nlock.holders, lock.token = {}, math.max(lock.token + 1, clock.micros)\nrecord.save(lock)\nredis.call(\"DEL\", KEYS[2])\nreturn \"invalidated\"\n"],
  sha: "40d8e902ca5655570ace3d5bd7ff3ee5fe13d6e7",
  keyLockingSha: "c9747eb0b4071e11c75c79a17f85aad566d5c90a",
};
