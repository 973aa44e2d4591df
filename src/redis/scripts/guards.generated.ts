// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const claim: Script<{ id: string; ttlMs: number; label: string; fingerprint: string; details: string; awaitedToken: number; spendsId: boolean }> = {
  args: ["id","ttlMs","label","fingerprint","details","awaitedToken","spendsId"],
  parts: ["local ARGS={id=ARGV[1],ttl_ms=tonumber(ARGV[2]),label=ARGV[3],fingerprint=ARGV[4],details=ARGV[5],awaited_token=tonumber(ARGV[6]),spends_id=ARGV[7]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.note, include.results, "local function is_same_request(fingerprint, details)\nif details ~= \"\" and ARGS.details ~= \"\" then\nreturn details == ARGS.details\nend\nreturn fingerprint == ARGS.fingerprint\nend\nlocal result = results.parse(hold.load(1))\nlocal lock = hold.locks[1]\nlocal running, noted = lock.holders[1], note.read(lock)\nif hold.own() then\nreturn hold.reply_held()\nelseif results.serves(result, ARGS.awaited_token) then\nlocal is_same = is_same_request(result.fingerprint, result.details)\nreturn is_same and text.reply({ \"stored\", result.payload, result.extra }) or \"mismatch\"\nelseif ARGS.awaited_token > 0 and noted.failed_token >= ARGS.awaited_token then\nreturn \"failed\"\nelseif running then\nif ARGS.spends_id then\nhold.finish(\"abandoned\")\nhold.save()\nend\nlocal reply =\ntext.reply({ \"running\", running.expiry - clock.now, lock.token, note.label_of(lock, running) })\nreturn is_same_request(running.label, noted.token == running.token and noted.details or \"\") and reply\nor \"mismatch\"\nelseif hold.outcome then\nreturn hold.outcome == \"abandoned\" and text.reply({ \"running\", 1, 0, \"\" }) or hold.reply_lost()\nend\nhold.grant({ mode = \"w\", permits = 0, limit = 0 }, ARGS.ttl_ms, ARGS.fingerprint)\nnoted.token, noted.details, noted.label = lock.token, ARGS.details, ARGS.label\nnote.write(lock, noted)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "5d2aeef286b25ae60e0f641ad85fb116265394c4",
  keyLockingSha: "55e144841caa5cbe7167193be1aa8a9da9c41435",
};

export const complete: Script<{ id: string; token: number; keepMs: number; fingerprint: string; details: string; canBeInvalidated: boolean; isHidden: boolean; payload: string; extra: string }> = {
  args: ["id","token","keepMs","fingerprint","details","canBeInvalidated","isHidden","payload","extra"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),keep_ms=tonumber(ARGV[3]),fingerprint=ARGV[4],details=ARGV[5],can_be_invalidated=ARGV[6]==\"1\",is_hidden=ARGV[7]==\"1\",payload=ARGV[8],extra=ARGV[9]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.results, "local earlier = results.parse(hold.load(1))\nlocal lock = hold.locks[1]\nif hold.outcome == \"completed\" or (hold.outcome ~= \"forced\" and earlier and earlier.token == ARGS.token) then\nreturn \"already-released\"\nend\nlocal is_invalidated = hold.own(ARGS.token) and lock.token > ARGS.token\nlocal is_latest = lock.token == ARGS.token or (lock.token < ARGS.token and not ARGS.can_be_invalidated)\nlocal is_displaced = results.serves(earlier, ARGS.token) or (hold.outcome or \"lapsed\") ~= \"lapsed\"\nif is_displaced or not (is_latest or is_invalidated) then\nreturn hold.reply_lost(ARGS.token)\nend\nresults.save(KEYS[3], {\ntoken = ARGS.token,\nexpiry = is_invalidated and 0 or clock.now + ARGS.keep_ms,\nfingerprint = ARGS.fingerprint,\ndetails = ARGS.details,\npayload = ARGS.payload,\nextra = ARGS.extra,\n}, is_invalidated or ARGS.is_hidden)\nlock.holders, lock.pace = {}, \"\"\nhold.finish(is_invalidated and \"forced\" or \"completed\")\nhold.next_token()\nhold.save()\nreturn text.reply({\nis_invalidated and \"invalidated\" or \"released\",\nmath.max(0, clock.now - ARGS.token / 1000),\n})\n"],
  sha: "56aa82563a117b56004dc5f26ae84696ae744f99",
  keyLockingSha: "a7b7aa40a1457f13836728d8a0b65f759430c5d9",
};

export const failLoad: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.note, include.results, "hold.load()\nlocal lock, own = hold.locks[1], hold.own(ARGS.token)\nif not own then\nreturn hold.outcome == \"released\" and \"already-released\" or hold.reply_lost(ARGS.token)\nend\nlocal noted = note.read(lock)\nif own[1].since < noted.retries_until then\nnoted.failed_token, noted.retries_until = ARGS.token, 0\nelse\nnoted.retries_until = clock.now + results.LEAST_LIFE_MS\nend\nnote.write(lock, noted)\nlock.holders = {}\nhold.finish(\"released\")\nhold.save_even_if_full()\nreturn text.reply({ \"released\", clock.now - own[1].since })\n"],
  sha: "8cc4e80cc763fa8f5cac48b12311f71e105a224b",
  keyLockingSha: "087d23c6398b9e06d9caa242144fe5f3f490820e",
};

export const forget: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.results, "local result = results.parse(hold.load(1))\nif result and result.token == ARGS.token then\nredis.call(\"DEL\", KEYS[3])\nhold.finish(\"forced\")\nif not hold.locks[1].holders[1] then\nhold.next_token()\nend\nhold.save()\nend\nreturn hold.outcome and \"dropped\" or \"nothing\"\n"],
  sha: "2fc1ed777b7171ca3958924fa821fe99bf7a03bf",
  keyLockingSha: "d5f5e21a8d8a6bc1c65b0e7d74d6b4a96cb8a59c",
};

export const invalidate: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.note, include.results, "local result = results.parse(hold.load(1))\nlocal lock = hold.locks[1]\nlocal running = lock.holders[1]\nif not hold.outcome then\nlocal is_cached = result and result.expiry > clock.now\nhold.finish((is_cached or (running and running.token == lock.token)) and \"forced\" or \"abandoned\")\nif result and result.expiry > 0 then\nresult.expiry = 0\nif not pcall(results.save, KEYS[3], result, true) then\nredis.call(\"DEL\", KEYS[3])\nend\nend\nif running and not note.of_claim(lock, running) then\nreceipts.add(lock, running.ids, \"forced\")\nlock.holders = {}\nend\nhold.next_token()\nhold.save_even_if_full()\nend\nreturn hold.outcome == \"forced\" and \"dropped\" or \"nothing\"\n"],
  sha: "a219eec5e9faf0bbf47a79780543382df88b79c3",
  keyLockingSha: "b1e7c0fc71da150cc71c77246134663facb4f35a",
};

export const peek: Script<{ withValue: boolean }> = {
  args: ["withValue"],
  parts: ["local ARGS={with_value=ARGV[1]==\"1\"}\n", include.clock, include.text, include.note, include.receipts, include.holders, include.record, include.results, "local stored = redis.call(\"MGET\", KEYS[1], KEYS[2])\nlocal lock, result = record.parse(KEYS[1], stored[1]), results.parse(stored[2])\nlocal running = lock.holders[1]\nif results.serves(result, 0) then\nlocal payload, extra = ARGS.with_value and result.payload or \"\", ARGS.with_value and result.extra or \"\"\nreturn text.reply({ \"done\", result.token, result.expiry - clock.now, payload, extra })\nelseif running then\nlocal held, left = clock.now - running.since, running.expiry - clock.now\nreturn text.reply({ \"running\", running.token, held, left, note.label_of(lock, running) })\nend\nreturn \"absent\"\n"],
  sha: "1818bbef49ed224fe2cee097589d7717ad6f1186",
  keyLockingSha: "44be045fea7582351fad411446b188601fb63046",
};
