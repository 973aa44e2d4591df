// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const claim: Script<{ id: string; ttlMs: number; label: string; fingerprint: string; details: string; awaitedToken: number; leastSleepMs: number; isLast: boolean; spendsId: boolean; takesStale: boolean }> = {
  args: ["id","ttlMs","label","fingerprint","details","awaitedToken","leastSleepMs","isLast","spendsId","takesStale"],
  parts: ["local ARGS={id=ARGV[1],ttl_ms=tonumber(ARGV[2]),label=ARGV[3],fingerprint=ARGV[4],details=ARGV[5],awaited_token=tonumber(ARGV[6]),least_sleep_ms=tonumber(ARGV[7]),is_last=ARGV[8]==\"1\",spends_id=ARGV[9]==\"1\",takes_stale=ARGV[10]==\"1\"}\n", include.clock, include.text, include.receipts, include.alarm, include.holders, include.record, include.hold, include.note, include.results, "local function is_same_request(fingerprint, details)\nif details ~= \"\" and ARGS.details ~= \"\" then\nreturn details == ARGS.details\nend\nreturn fingerprint == ARGS.fingerprint\nend\nlocal stored = hold.load(1)\nlocal lock = hold.locks[1]\nlocal result = results.unless_provisional(results.parse(stored), lock)\nlocal running, noted = lock.holders[1], note.read(lock)\nlocal stale_will_do = running and ARGS.takes_stale and results.is_fresh_or_stale(result)\nif hold.own() then\nreturn hold.reply_held()\nelseif results.serves(result, ARGS.awaited_token) or stale_will_do then\nlocal is_same = is_same_request(result.fingerprint, result.details)\nreturn is_same and text.reply({ \"stored\", result.payload, result.extra }) or \"mismatch\"\nelseif ARGS.awaited_token > 0 and noted.failed_token >= ARGS.awaited_token then\nreturn \"failed\"\nelseif running then\nlocal is_same = is_same_request(running.label, noted.token == running.token and noted.details or \"\")\nlocal sounds_alarm = is_same and ARGS.is_last and alarm.falls_to_caller(lock, running)\nif ARGS.spends_id then\nhold.finish(\"abandoned\")\nhold.save()\nelseif record.expect_back(lock, ARGS.least_sleep_ms) or sounds_alarm then\nhold.save()\nend\nlocal left, label = running.expiry - clock.now, note.label_of(lock, running)\nreturn is_same and text.reply({ \"running\", left, lock.token, label, sounds_alarm and 1 or 0 }) or \"mismatch\"\nelseif hold.outcome then\nreturn hold.outcome == \"abandoned\" and text.reply({ \"running\", 1, 0, \"\", 0 }) or hold.reply_lost()\nend\nhold.grant({ mode = \"w\", permits = 0, limit = 0 }, ARGS.ttl_ms, ARGS.fingerprint)\nnoted.token, noted.details, noted.label = lock.token, ARGS.details, ARGS.label\nnote.write(lock, noted)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "2ed3aa31170cbc4e4b60c6beabcfc5d84ea85b4d",
  keyLockingSha: "24fa84b140f2048652f6573649ee6d6e470a3a42",
};

export const complete: Script<{ id: string; token: number; keepMs: number; staleMs: number; fingerprint: string; details: string; canBeInvalidated: boolean; isProvisional: boolean; payload: string; extra: string }> = {
  args: ["id","token","keepMs","staleMs","fingerprint","details","canBeInvalidated","isProvisional","payload","extra"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),keep_ms=tonumber(ARGV[3]),stale_ms=tonumber(ARGV[4]),fingerprint=ARGV[5],details=ARGV[6],can_be_invalidated=ARGV[7]==\"1\",is_provisional=ARGV[8]==\"1\",payload=ARGV[9],extra=ARGV[10]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.results, "local stored = hold.load(1)\nlocal lock = hold.locks[1]\nlocal earlier = results.unless_provisional(results.parse(stored), lock)\nif hold.outcome == \"completed\" or (hold.outcome ~= \"forced\" and earlier and earlier.token == ARGS.token) then\nreturn \"already-released\"\nend\nlocal is_invalidated = hold.own(ARGS.token) and lock.token > ARGS.token\nlocal is_latest = lock.token == ARGS.token or (lock.token < ARGS.token and not ARGS.can_be_invalidated)\nlocal is_displaced = results.serves(earlier, ARGS.token) or (hold.outcome or \"lapsed\") ~= \"lapsed\"\nif is_displaced or not (is_latest or is_invalidated) then\nreturn hold.reply_lost(ARGS.token)\nend\nresults.save(KEYS[3], {\ntoken = ARGS.token,\nexpiry = is_invalidated and 0 or clock.now + ARGS.keep_ms,\nstale_ms = ARGS.stale_ms,\nfingerprint = ARGS.fingerprint,\ndetails = ARGS.details,\npayload = ARGS.payload,\nextra = ARGS.extra,\n}, lock)\nif ARGS.is_provisional then\nreturn \"already-released\"\nend\nlock.holders, lock.memo = {}, \"\"\nhold.finish(is_invalidated and \"forced\" or \"completed\")\nhold.next_token()\nhold.save()\nreturn text.reply({\nis_invalidated and \"invalidated\" or \"released\",\nmath.max(0, clock.now - ARGS.token / 1000),\n})\n"],
  sha: "b3e00b0db2758075acd17ed8c14337a751d28658",
  keyLockingSha: "ba67b395674853a5acbc24fc32f5567380b12111",
};

export const debounce: Script<{ id: string; ttlMs: number; label: string; quietMs: number; arrival: number; patienceMs: number; backoffMs: number; leastSleepMs: number }> = {
  args: ["id","ttlMs","label","quietMs","arrival","patienceMs","backoffMs","leastSleepMs"],
  parts: ["local ARGS={id=ARGV[1],ttl_ms=tonumber(ARGV[2]),label=ARGV[3],quiet_ms=tonumber(ARGV[4]),arrival=tonumber(ARGV[5]),patience_ms=tonumber(ARGV[6]),backoff_ms=tonumber(ARGV[7]),least_sleep_ms=tonumber(ARGV[8])}\n", include.text, include.burst, include.clock, include.receipts, include.holders, include.record, include.hold, include.queue, "local LONGEST_SLEEP_MS = 30000\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nelseif hold.outcome then\nreturn hold.outcome == \"completed\" and \"superseded\" or hold.reply_lost()\nend\nlocal lock = hold.locks[1]\nlocal state, running = burst.read(lock), lock.holders[1]\nqueue.sweep(lock)\nlocal left = queue.leave(lock, hold.id)\nlocal arrival = ARGS.arrival > 0 and ARGS.arrival or (left and left.arrival)\nif not arrival then\nif queue.length(lock) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\narrival = hold.next_token()\nstate.quiet_at = clock.now + ARGS.quiet_ms\nburst.write(lock, state)\nend\nif state.finished_token > arrival then\nhold.finish(\"completed\")\nhold.save()\nreturn \"superseded\"\nelseif state.earlier_failed_token > arrival then\nhold.finish(\"abandoned\")\nhold.save()\nreturn \"failed\"\nend\nlocal position = queue.position_for(lock, arrival, hold.id)\nlocal is_last, until_quiet = position == queue.length(lock), state.quiet_at - clock.now\nif not running and (ARGS.patience_ms <= 0 or (is_last and until_quiet <= 0)) then\nhold.grant({ mode = \"w\", permits = 0, limit = 0 }, ARGS.ttl_ms, ARGS.label)\nhold.save()\nreturn hold.reply_held()\nend\nlocal sleep = is_last and until_quiet > 0 and until_quiet or math.max(until_quiet, 0) + ARGS.backoff_ms\nsleep = math.min(sleep, LONGEST_SLEEP_MS, ARGS.patience_ms > 0 and ARGS.patience_ms or math.huge)\nqueue.join(lock, position, { id = hold.id, arrival = arrival, mode = \"w\", permits = 0 }, clock.now + sleep, 0)\nrecord.expect_back(lock, ARGS.least_sleep_ms)\nhold.save()\nreturn text.reply({ \"later\", sleep, arrival, running and running.label or \"\" })\n"],
  sha: "ca6917feefdb3ae3bd2407554965cd8ec6a8928f",
  keyLockingSha: "4dd13a17a5ee9d6900578add65c5003168ab6c52",
};

export const endDebounce: Script<{ id: string; token: number; hasFinished: boolean }> = {
  args: ["id","token","hasFinished"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),has_finished=ARGV[3]==\"1\"}\n", include.text, include.burst, include.clock, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal lock, own = hold.locks[1], hold.own(ARGS.token)\nlocal state = burst.read(lock)\nif ARGS.has_finished then\nstate.finished_token = math.max(state.finished_token, ARGS.token)\nelseif ARGS.token > state.failed_token then\nstate.earlier_failed_token = state.failed_token\nstate.failed_token = ARGS.token\nend\nburst.write(lock, state)\nif own then\nlock.holders = {}\nend\nreturn hold.release(own, ARGS.token)\n"],
  sha: "dc914d975b8c332c4e32c11cecbe3a96340001f7",
  keyLockingSha: "b8fb856b2ddecf2731fc01226118e771fa4cd726",
};

export const failLoad: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.note, include.results, "hold.load()\nlocal lock, own = hold.locks[1], hold.own(ARGS.token)\nif not own then\nreturn hold.outcome == \"released\" and \"already-released\" or hold.reply_lost(ARGS.token)\nend\nlocal noted = note.read(lock)\nif own[1].since < noted.retries_until then\nnoted.failed_token, noted.retries_until = ARGS.token, 0\nelse\nnoted.retries_until = math.max(clock.now + results.LEAST_LIFE_MS, lock.awaited_until)\nend\nnote.write(lock, noted)\nlock.holders = {}\nreturn hold.release(own, ARGS.token)\n"],
  sha: "b7dde9c326c10a696455c6e62c21941d398e2059",
  keyLockingSha: "52cf4511a09b63d09e12274d3d56e16035d3fa76",
};

export const forget: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.results, "local result = results.parse(hold.load(1))\nif result and result.token == ARGS.token then\nredis.call(\"DEL\", KEYS[3])\nhold.finish(\"forced\")\nif not hold.locks[1].holders[1] then\nhold.next_token()\nend\nhold.save()\nend\nreturn hold.outcome and \"dropped\" or \"nothing\"\n"],
  sha: "2f310608accb3dce5ef09f57d0e5604b5422f3d3",
  keyLockingSha: "91a4c12811ba91a69e357e6528a1409f3d6b57eb",
};

export const invalidate: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.results, "local result = results.parse(hold.load(1))\nlocal lock = hold.locks[1]\nlocal running = lock.holders[1]\nif not hold.outcome then\nlocal is_cached = results.is_fresh_or_stale(result)\nhold.finish((is_cached or (running and running.token == lock.token)) and \"forced\" or \"abandoned\")\nif result and result.expiry > 0 then\nresult.expiry = 0\nif not pcall(results.save, KEYS[3], result, lock) then\nredis.call(\"DEL\", KEYS[3])\nend\nend\nhold.next_token()\nhold.save_even_if_full()\nend\nreturn hold.outcome == \"forced\" and \"dropped\" or \"nothing\"\n"],
  sha: "0b814986b2a633cc8484a2174c27d34368611ad7",
  keyLockingSha: "52de397195174b83277e204d6f950df69aa045e6",
};

export const peek: Script<{ withValue: boolean; takesStale: boolean }> = {
  args: ["withValue","takesStale"],
  parts: ["local ARGS={with_value=ARGV[1]==\"1\",takes_stale=ARGV[2]==\"1\"}\n", include.clock, include.text, include.note, include.receipts, include.holders, include.record, include.results, "local stored = redis.call(\"MGET\", KEYS[1], KEYS[2])\nlocal lock = record.parse(KEYS[1], stored[1])\nlocal result = results.unless_provisional(results.parse(stored[2]), lock)\nlocal running = lock.holders[1]\nif results.serves(result, 0) or (ARGS.takes_stale and results.is_fresh_or_stale(result)) then\nlocal payload, extra = ARGS.with_value and result.payload or \"\", ARGS.with_value and result.extra or \"\"\nreturn text.reply({ \"done\", result.token, result.expiry - clock.now, payload, extra })\nelseif running then\nlocal held, left = clock.now - running.since, running.expiry - clock.now\nreturn text.reply({ \"running\", running.token, held, left, note.label_of(lock, running) })\nend\nreturn \"absent\"\n"],
  sha: "510b891f9488aac6e9a10968cfb6015bfd581039",
  keyLockingSha: "a6f8763a2fb5da854e377386500a9f8ab9596a6c",
};
