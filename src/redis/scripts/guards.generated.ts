// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const claim: Script<{ id: string; ttlMs: number; fingerprint: string; awaitedToken: number; spendsId: boolean }> = {
  args: ["id","ttlMs","fingerprint","awaitedToken","spendsId"],
  parts: ["local ARGS={id=ARGV[1],ttl_ms=tonumber(ARGV[2]),fingerprint=ARGV[3],awaited_token=tonumber(ARGV[4]),spends_id=ARGV[5]==\"1\"}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.results, "local result = results.parse(hold.load(1), ARGS.awaited_token)\nlocal running = hold.locks[1].holders[1]\nif hold.own() then\nreturn hold.reply_held()\nelseif result then\nreturn result.fingerprint == ARGS.fingerprint and \"stored\\n\" .. result.payload or \"mismatch\"\nelseif running then\nif ARGS.spends_id then\nhold.finish(\"abandoned\")\nhold.save()\nend\nlocal reply = text.reply({ \"running\", running.expiry - clock.now, running.token })\nreturn running.label == ARGS.fingerprint and reply or \"mismatch\"\nelseif hold.outcome then\nreturn hold.outcome == \"abandoned\" and text.reply({ \"running\", 1, 0 }) or hold.reply_lost()\nend\nhold.grant({ mode = \"w\", permits = 0, limit = 0 }, ARGS.ttl_ms, ARGS.fingerprint)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "55179c5b5497a96ff38794f700ce99abad996ce7",
  keyLockingSha: "431a757d266fa70d68d5c319869c3e719c2b94b7",
};

export const complete: Script<{ id: string; token: number; keepMs: number; fingerprint: string; canBeInvalidated: boolean; payload: string }> = {
  args: ["id","token","keepMs","fingerprint","canBeInvalidated","payload"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),keep_ms=tonumber(ARGV[3]),fingerprint=ARGV[4],can_be_invalidated=ARGV[5]==\"1\",payload=ARGV[6]}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.results, "local result = results.parse(hold.load(1), ARGS.token)\nlocal lock = hold.locks[1]\nif hold.outcome == \"completed\" or (result and result.token == ARGS.token) then\nreturn \"already-released\"\nend\nlocal is_latest = lock.token == ARGS.token or (lock.token < ARGS.token and not ARGS.can_be_invalidated)\nif result or not is_latest or (hold.outcome or \"lapsed\") ~= \"lapsed\" then\nreturn hold.reply_lost(ARGS.token)\nend\nresults.save(\nKEYS[3],\n{ token = ARGS.token, fingerprint = ARGS.fingerprint, payload = ARGS.payload },\nARGS.keep_ms\n)\nlock.holders = {}\nhold.finish(\"completed\")\nhold.next_token()\nhold.save()\nreturn text.reply({ \"released\", math.max(0, clock.now - ARGS.token / 1000) })\n"],
  sha: "124dce96b802af54d0f77d5c0f080251c44bc6cd",
  keyLockingSha: "6ab6947e327d9971ca615db5c24b48ca6ec28ab3",
};

export const invalidate: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.clock, include.text, include.receipts, include.record, "local lock = record.parse(KEYS[1], redis.call(\"GET\", KEYS[1]))\nfor _, holder in ipairs(lock.holders) do\nreceipts.add(lock, holder.ids, \"forced\")\nend\nlock.holders, lock.token = {}, math.max(lock.token + 1, clock.micros)\nrecord.save(lock)\nredis.call(\"DEL\", KEYS[2])\nreturn \"invalidated\"\n"],
  sha: "40d8e902ca5655570ace3d5bd7ff3ee5fe13d6e7",
  keyLockingSha: "c9747eb0b4071e11c75c79a17f85aad566d5c90a",
};
