// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal was_queued, position = queue.leave(lock, hold.id)\nif was_queued then\nqueue.give_way(lock, position)\nend\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save_even_if_full()\nreturn \"abandoned\"\n"],
  sha: "b2df7659681f8bb06dc268c1eacc240e278b3973",
  keyLockingSha: "b8f7f3e7cd0f9b1cdacab8c47b031cf75e7690ab",
};

export const acquire: Script<{ id: string; mode: string; permits: number; limit: number; ttlMs: number; label: string; fair: boolean; mayBeUnused: boolean; arrival: number; firstPlaces: number; proposedToken: number; waitMs: number; waitedMs: number; leastSleepMs: number; roundTripMs: number; jitter: number; polls: number; isLast: boolean; ownsId: boolean }> = {
  args: ["id","mode","permits","limit","ttlMs","label","fair","mayBeUnused","arrival","firstPlaces","proposedToken","waitMs","waitedMs","leastSleepMs","roundTripMs","jitter","polls","isLast","ownsId"],
  parts: ["local ARGS={id=ARGV[1],mode=ARGV[2],permits=tonumber(ARGV[3]),limit=tonumber(ARGV[4]),ttl_ms=tonumber(ARGV[5]),label=ARGV[6],fair=ARGV[7]==\"1\",may_be_unused=ARGV[8]==\"1\",arrival=tonumber(ARGV[9]),first_places=tonumber(ARGV[10]),proposed_token=tonumber(ARGV[11]),wait_ms=tonumber(ARGV[12]),waited_ms=tonumber(ARGV[13]),least_sleep_ms=tonumber(ARGV[14]),round_trip_ms=tonumber(ARGV[15]),jitter=tonumber(ARGV[16]),polls=tonumber(ARGV[17]),is_last=ARGV[18]==\"1\",owns_id=ARGV[19]==\"1\"}\n", include.clock, include.queue, include.admission, include.text, include.receipts, include.holders, include.record, include.hold, include.pace, "local waiter = { id = hold.id, mode = ARGS.mode, permits = ARGS.permits, limit = ARGS.limit }\nlocal poll = {\nwait = ARGS.wait_ms,\nwaited = ARGS.waited_ms,\nround_trip = ARGS.round_trip_ms,\njitter = ARGS.jitter,\ncount = ARGS.polls,\nfirst_places = ARGS.first_places,\n}\nlocal UNKNOWN_ROUND_TRIP_MS = 200\nlocal function find_places()\nlocal newest = clock.micros\nwaiter.arrival = ARGS.arrival > 0 and ARGS.arrival\nfor _, lock in ipairs(hold.locks) do\nqueue.sweep(lock)\nlock.left = queue.leave(lock, hold.id)\nwaiter.arrival = waiter.arrival or (lock.left and lock.left.arrival)\nnewest = math.max(newest, queue.last_arrival(lock) + 1)\nend\nwaiter.arrival = waiter.arrival or newest\nfor _, lock in ipairs(hold.locks) do\nlock.position = queue.position_for(lock, waiter.arrival, hold.id)\nend\nend\nlocal function is_full(lock)\nreturn holders.count(lock) + queue.length(lock) >= record.MOST_ENTRIES\nend\nlocal function yields_from(own_lock, blocked_locks)\nlocal from = queue.NEVER\nfor _, lock in ipairs(blocked_locks) do\nlocal oldest = lock.holders[1]\nif oldest and lock ~= own_lock then\nfrom = math.min(from, math.max(0, 2 * oldest.since - math.floor(waiter.arrival / 1000)))\nend\nend\nreturn from\nend\nlocal function refuse_for_good(reply)\nfor _, lock in ipairs(hold.locks) do\nif lock.left then\nqueue.give_way(lock, lock.position)\nend\nend\nif ARGS.owns_id then\nhold.finish(\"abandoned\")\nend\nhold.save()\nreturn text.reply(reply)\nend\nif ARGS.may_be_unused and #KEYS == 2 then\nhold.locks[1] = record.parse(KEYS[1])\nhold.grant(waiter, ARGS.ttl_ms, ARGS.label)\nif record.save(hold.locks[1], \"NX\") then\nreturn hold.reply_held()\nend\nend\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nend\nlocal is_repeated_refusal = hold.outcome == \"abandoned\" and ARGS.is_last\nfor _, lock in ipairs(hold.locks) do\nif holders.find(lock, hold.id) or (hold.outcome and not is_repeated_refusal) then\nreturn hold.reply_lost()\nend\nend\nfind_places()\nlocal blocked_locks, plan, places = {}, { sleep = 0, echo = 0 }, 0\nfor _, lock in ipairs(hold.locks) do\nlocal is_admitted = admission.admits(lock, waiter, lock.position)\nif lock.crowd.count > 0 and (not is_admitted or is_full(lock)) then\nholders.parse_crowd(lock)\nis_admitted = admission.admits(lock, waiter, lock.position)\nend\nlocal other_limit = admission.other_limit(lock, waiter)\nif other_limit then\nreturn refuse_for_good({ \"other-limit\", other_limit })\nelseif is_full(lock) then\nreturn refuse_for_good({ \"full\" })\nelseif not is_admitted then\nblocked_locks[#blocked_locks + 1] = lock\nlocal ahead = admission.ahead(lock, waiter, lock.position)\nlocal own_plan = pace.next_poll(lock, ahead, queue.length(lock), poll)\nif own_plan.is_guess == plan.is_guess and own_plan.sleep >= plan.sleep or own_plan.is_guess and not plan.is_guess then\nplan, places = own_plan, ahead.places\nend\nend\nend\nif #blocked_locks == 0 and not is_repeated_refusal then\nhold.grant(waiter, ARGS.ttl_ms, ARGS.label, ARGS.proposed_token)\nhold.save()\nreturn hold.reply_held()\nend\nlocal refusal = { \"refused\", plan.sleep, plan.echo, waiter.arrival, places }\nif ARGS.is_last then\nreturn refuse_for_good(refusal)\nend\nlocal function due_after(sleep)\nreturn clock.now + math.max(poll.round_trip, math.min(sleep, poll.wait - poll.waited))\nend\nlocal due = due_after(math.max(plan.sleep, ARGS.least_sleep_ms))\nlocal round_trip = poll.round_trip > 0 and poll.round_trip or UNKNOWN_ROUND_TRIP_MS\nlocal late_from = plan.is_guess and 0 or due_after(plan.sleep) + round_trip + queue.LATENESS_MS\nlate_from = ARGS.fair and queue.NEVER or late_from\nfor _, lock in ipairs(hold.locks) do\nqueue.join(lock, lock.position, waiter, due, math.min(late_from, yields_from(lock, blocked_locks)))\nend\nhold.save()\nreturn text.reply(refusal)\n"],
  sha: "9b9cb60bb9e43e7b5f0cf4c9ca929ec81bbc6b51",
  keyLockingSha: "03a52763a95fcaf0eaade179fb4a9996ddaa53f7",
};

export const adoptToken: Script<{ id: string; granted: number; chosen: number }> = {
  args: ["id","granted","chosen"],
  parts: ["local ARGS={id=ARGV[1],granted=tonumber(ARGV[2]),chosen=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.granted) or hold.own(ARGS.chosen)\nif not own then\nreturn hold.reply_lost()\nend\nfor index, lock in ipairs(hold.locks) do\nown[index].token, lock.token = ARGS.chosen, math.max(lock.token, ARGS.chosen)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "816cf604cf3526e01704429fbbf20149d3a862c2",
  keyLockingSha: "e9811892b3fcf8f45a998ba9bdb8a3f70a3c99ab",
};

export const downgrade: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "4577797cfb2a6566c3748fdc3da681c3fde6aeb8",
  keyLockingSha: "5617bcc8d130c0f4b0495324269b74c107577243",
};

export const extend: Script<{ id: string; token: number; ttlMs: number; maxHoldMs: number }> = {
  args: ["id","token","ttlMs","maxHoldMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),max_hold_ms=tonumber(ARGV[4])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal expiry =\nmath.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "7740bd1ed96ecd02d9ed08e980df55416cbb5548",
  keyLockingSha: "300f6f1e12ec3c5401d005a3b50ed5e3962bf107",
};

export const forceRelease: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal lock = hold.locks[1]\nholders.parse_crowd(lock)\nfor _, holder in ipairs(lock.holders) do\nif holder.token == ARGS.token then\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids:gsub(\"!\", \"#\"), \"forced\")\nhold.finish(\"forced\")\nhold.save_even_if_full()\nbreak\nend\nend\nreturn hold.outcome and \"forced\" or \"not-held\"\n"],
  sha: "26524b791bcba57a35a7ec498908af679dfc70a4",
  keyLockingSha: "fbdda9ddb5d44fa0e83c04237b571e682eb689d9",
};

export const handOff: Script<{ id: string; token: number; ttlMs: number }> = {
  args: ["id","token","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.find(\"!\" .. hold.id, ARGS.token) then\nreturn \"handed-off\"\nend\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ARGS.ttl_ms\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "3f8614fd46f2ab727aa8540f8754e42b03ab4f1f",
  keyLockingSha: "7a1e0300b86cf706d568d3d544d677b924c7eaa6",
};

export const inspect: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.clock, include.text, include.receipts, include.holders, include.queue, include.record, "local CHUNK = 1000\nlocal fields = { \"locks\" }\nlocal function describe(lock)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nholder.label,\n})\nend\nend\nfor first = 1, #KEYS, CHUNK do\nlocal last = math.min(first + CHUNK - 1, #KEYS)\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS, first, last))) do\ndescribe(record.parse(KEYS[first + index - 1], stored))\nend\nend\nreturn text.reply(fields)\n"],
  sha: "bbb82a069ad60ca9a1878d41f94636946cdd7de8",
  keyLockingSha: "1d28159db17660d72744d2bb257e348ebf769e36",
};

export const reenter: Script<{ id: string; outerId: string; token: number; ttlMs: number; mode: string }> = {
  args: ["id","outerId","token","ttlMs","mode"],
  parts: ["local ARGS={id=ARGV[1],outer_id=ARGV[2],token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),mode=ARGV[5]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.own(ARGS.token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. ARGS.outer_id, ARGS.token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)\nreturn hold.reply_lost(ARGS.token)\nelseif ARGS.mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "1b3618ec6b371a8aa1e20f27da7bcc5df9506b6c",
  keyLockingSha: "ed28243e4918ad37f69437be5d2b7ff21c9d4d51",
};

export const release: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.pace, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= ARGS.token and not ARGS.is_in_quorum then\nreturn hold.reply_lost(ARGS.token)\nend\nend\nlocal own = hold.own(ARGS.token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nqueue.leave(lock, hold.id)\nqueue.sweep(lock)\nend\nif ARGS.is_in_quorum and not own and (hold.outcome == \"lapsed\" or hold.outcome == \"abandoned\") then\nfor _, lock in ipairs(hold.locks) do\nreceipts.remove(lock, hold.id)\nend\nhold.outcome = nil\nend\nhold.finish(own and \"released\" or ARGS.is_in_quorum and \"ended\" or \"lapsed\")\nhold.save_even_if_full()\nif hold.outcome ~= \"released\" then\nreturn hold.reply_lost(ARGS.token)\nend\nreturn own and text.reply({ \"released\", clock.now - own[1].since }) or \"already-released\"\n"],
  sha: "94fc2372de16549787790e00782957c817637c4d",
  keyLockingSha: "e6a90e4d8c7ae6c8f175e8f43f6477a9ce6fd3ae",
};

export const restore: Script<{ id: string; token: number; mode: string; since: number; expiry: number }> = {
  args: ["id","token","mode","since","expiry"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),mode=ARGV[3],since=tonumber(ARGV[4]),expiry=tonumber(ARGV[5])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nif hold.own(ARGS.token) then\nreturn \"restored\"\nend\nlocal outcome = hold.outcome or \"lapsed\"\nif ARGS.expiry <= clock.now or (outcome ~= \"lapsed\" and outcome ~= \"abandoned\") then\nreturn \"refused\"\nend\nfor _, lock in ipairs(hold.locks) do\nholders.parse_crowd(lock)\nholders.drop_hold(lock, \"#\" .. hold.id)\nfor _, holder in ipairs(lock.holders) do\nif holder.token == ARGS.token and holder.ids:sub(1, 1) == \"#\" then\nlock.reentered = holder\nelseif holder.mode ~= \"r\" or ARGS.mode ~= \"r\" then\nreturn \"refused\"\nend\nend\nend\nfor _, lock in ipairs(hold.locks) do\nlocal holder = lock.reentered\nif not holder then\nholder = { token = ARGS.token, mode = ARGS.mode, permits = 0, limit = 0, since = ARGS.since, ids = \"\", label = \"\" }\nlock.holders[#lock.holders + 1] = holder\nend\nholder.ids, holder.expiry = holder.ids .. \"#\" .. hold.id, math.max(holder.expiry or 0, ARGS.expiry)\nlock.token = math.max(lock.token, ARGS.token)\nqueue.leave(lock, hold.id)\nreceipts.remove(lock, hold.id)\nend\nredis.call(\"DEL\", hold.receipt_key)\nhold.save()\nreturn \"restored\"\n"],
  sha: "deea8c524ddb35136afada54ed98d1bd0dcee22a",
  keyLockingSha: "92ab4c3e449e09179798308ceb460b764cc36a7e",
};

export const resume: Script<{ id: string; ticketId: string; ticketToken: number; ttlMs: number }> = {
  args: ["id","ticketId","ticketToken","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.own() then\nreturn hold.reply_held()\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ARGS.ticket_id, ARGS.ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ARGS.ttl_ms, parked[1].label)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "5c7c4138b93c8c092f53913275e3f6d9c2d58e54",
  keyLockingSha: "c4f564ca24140a8d327e5046ee76c2320707440c",
};
