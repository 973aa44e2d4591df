// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nqueue.leave(lock, hold.id)\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save()\nreturn \"abandoned\"\n"],
  sha: "7b34dd2d9eec71de13a05335370ddee3632bfa66",
  keyLockingSha: "2e4e853dda047f46fae84a1e0f598a9d49ea8ae8",
};

export const acquire: Script<{ id: string; mode: string; permits: number; limit: number; ttlMs: number; label: string; fair: boolean; arrival: number; waitMs: number; waitedMs: number; roundTripMs: number; jitter: number; polls: number; isLast: boolean; ownsId: boolean }> = {
  args: ["id","mode","permits","limit","ttlMs","label","fair","arrival","waitMs","waitedMs","roundTripMs","jitter","polls","isLast","ownsId"],
  parts: ["local ARGS={id=ARGV[1],mode=ARGV[2],permits=tonumber(ARGV[3]),limit=tonumber(ARGV[4]),ttl_ms=tonumber(ARGV[5]),label=ARGV[6],fair=ARGV[7]==\"1\",arrival=tonumber(ARGV[8]),wait_ms=tonumber(ARGV[9]),waited_ms=tonumber(ARGV[10]),round_trip_ms=tonumber(ARGV[11]),jitter=tonumber(ARGV[12]),polls=tonumber(ARGV[13]),is_last=ARGV[14]==\"1\",owns_id=ARGV[15]==\"1\"}\n", include.clock, include.queue, include.admission, include.holders, include.text, include.receipts, include.record, include.hold, include.pace, "local waiter = { id = hold.id, mode = ARGS.mode, permits = ARGS.permits, limit = ARGS.limit }\nlocal poll = {\nwait = ARGS.wait_ms,\nwaited = ARGS.waited_ms,\nround_trip = ARGS.round_trip_ms,\njitter = ARGS.jitter,\ncount = ARGS.polls,\n}\nlocal NEVER = 9999999999999\nlocal LATENESS_MS = 50\nlocal UNKNOWN_ROUND_TRIP_MS = 200\nlocal function find_places()\nlocal newest = clock.micros\nwaiter.arrival = ARGS.arrival > 0 and ARGS.arrival\nfor _, lock in ipairs(hold.locks) do\nqueue.sweep(lock)\nwaiter.arrival = queue.leave(lock, hold.id) or waiter.arrival\nnewest = math.max(newest, queue.last_arrival(lock) + 1)\nend\nwaiter.arrival = waiter.arrival or newest\nfor _, lock in ipairs(hold.locks) do\nlock.position = queue.position_for(lock, waiter.arrival, hold.id)\nend\nend\nlocal function yields_from(own_lock, blocked_locks)\nlocal from = NEVER\nfor _, lock in ipairs(blocked_locks) do\nlocal oldest = lock.holders[1]\nif oldest and lock ~= own_lock then\nfrom = math.min(from, math.max(0, 2 * oldest.since - math.floor(waiter.arrival / 1000)))\nend\nend\nreturn from\nend\nlocal function refuse(reply)\nif ARGS.owns_id then\nhold.finish(\"abandoned\")\nend\nhold.save()\nreturn text.reply(reply)\nend\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nend\nlocal is_repeated_refusal = hold.outcome == \"abandoned\" and ARGS.is_last\nfor _, lock in ipairs(hold.locks) do\nif holders.find(lock, hold.id) or (hold.outcome and not is_repeated_refusal) then\nreturn hold.reply_lost()\nend\nend\nfind_places()\nlocal blocked_locks, delay = {}, 0\nfor _, lock in ipairs(hold.locks) do\nlocal other_limit = admission.other_limit(lock, waiter)\nif other_limit then\nreturn refuse({ \"other-limit\", other_limit })\nelseif #lock.holders + queue.length(lock) >= record.MOST_ENTRIES then\nreturn refuse({ \"full\" })\nend\nlocal turns, began = admission.turns_ahead(lock, waiter, lock.position)\nif turns > 0 then\nblocked_locks[#blocked_locks + 1] = lock\ndelay = math.max(delay, pace.next_poll(lock, turns, began, queue.length(lock), poll))\nend\nend\nif #blocked_locks == 0 and not is_repeated_refusal then\nhold.grant(waiter, ARGS.ttl_ms, ARGS.label)\nhold.save()\nreturn hold.reply_held()\nelseif ARGS.is_last then\nreturn refuse({ \"refused\", delay, waiter.arrival })\nend\nlocal round_trip = poll.round_trip > 0 and poll.round_trip or UNKNOWN_ROUND_TRIP_MS\nlocal due = clock.now + math.max(poll.round_trip, math.min(delay, poll.wait - poll.waited))\nlocal late_from = ARGS.fair and NEVER or due + round_trip + LATENESS_MS\nfor _, lock in ipairs(hold.locks) do\nqueue.join(lock, lock.position, waiter, due, math.min(late_from, yields_from(lock, blocked_locks)))\nend\nhold.save()\nreturn text.reply({ \"refused\", delay, waiter.arrival })\n"],
  sha: "438cba656bdb4311675bfdb17c63b7a97823d3db",
  keyLockingSha: "d9b6262e210be500c5a4cbebb148ed091a03b8cd",
};

export const adoptToken: Script<{ id: string; granted: number; chosen: number }> = {
  args: ["id","granted","chosen"],
  parts: ["local ARGS={id=ARGV[1],granted=tonumber(ARGV[2]),chosen=tonumber(ARGV[3])}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.granted) or hold.own(ARGS.chosen)\nif not own then\nreturn hold.reply_lost()\nend\nfor index, lock in ipairs(hold.locks) do\nown[index].token, lock.token = ARGS.chosen, math.max(lock.token, ARGS.chosen)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "d3c55c904d9beaccc9031c4b493e0a920d636b34",
  keyLockingSha: "d0ef4c09cd35f70befaf050c559151b31f1440a1",
};

export const downgrade: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "06c8bb83edae2d49e19107a7c9232d451e8c9b6a",
  keyLockingSha: "6c1fa53a947a53a974fdf6713ae477d64cee89e2",
};

export const extend: Script<{ id: string; token: number; ttlMs: number; maxHoldMs: number }> = {
  args: ["id","token","ttlMs","maxHoldMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),max_hold_ms=tonumber(ARGV[4])}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal expiry =\nmath.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "b00f0866fe464a16c7bb3a036ab7042c5b65bc03",
  keyLockingSha: "8c476cf06a88493975798c4d6d3a6fb6a144adb9",
};

export const forceRelease: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "hold.load()\nlocal lock = hold.locks[1]\nfor _, holder in ipairs(lock.holders) do\nif holder.token == ARGS.token then\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids:gsub(\"!\", \"#\"), \"forced\")\nhold.finish(\"forced\")\nhold.save()\nbreak\nend\nend\nreturn hold.outcome and \"forced\" or \"not-held\"\n"],
  sha: "6724c9f83dcdaae5d2d0ed216e585e1836fff601",
  keyLockingSha: "277d275664bd1e28ed96a9e0f2b92860b8e6efc8",
};

export const handOff: Script<{ id: string; token: number; ttlMs: number }> = {
  args: ["id","token","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3])}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "hold.load()\nif hold.find(\"!\" .. hold.id, ARGS.token) then\nreturn \"handed-off\"\nend\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ARGS.ttl_ms\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "5099575b5483074208fca30f97e45536073af66d",
  keyLockingSha: "76e3046c340e65e94b661e89116050d0c4aa748a",
};

export const inspect: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.clock, include.holders, include.queue, include.text, include.receipts, include.record, "local CHUNK = 1000\nlocal fields = { \"locks\" }\nlocal function describe(lock)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nholder.label,\n})\nend\nend\nfor first = 1, #KEYS, CHUNK do\nlocal last = math.min(first + CHUNK - 1, #KEYS)\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS, first, last))) do\ndescribe(record.parse(KEYS[first + index - 1], stored))\nend\nend\nreturn text.reply(fields)\n"],
  sha: "d82cd3f59ac2e040a3f7447daa6e9cc5b216625a",
  keyLockingSha: "8359570f320b6006fde1009824e7e83da606b31c",
};

export const reenter: Script<{ id: string; outerId: string; token: number; ttlMs: number; mode: string }> = {
  args: ["id","outerId","token","ttlMs","mode"],
  parts: ["local ARGS={id=ARGV[1],outer_id=ARGV[2],token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),mode=ARGV[5]}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "hold.load()\nif hold.own(ARGS.token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. ARGS.outer_id, ARGS.token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)\nreturn hold.reply_lost(ARGS.token)\nelseif ARGS.mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "7a9af165f91168687ef1c39ad431ba71403cda67",
  keyLockingSha: "73aa7e572e900db38ac56fad8998a2d9e1803a74",
};

export const release: Script<{ id: string; token: number; underAnyToken: boolean }> = {
  args: ["id","token","underAnyToken"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),under_any_token=ARGV[3]==\"1\"}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.pace, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= ARGS.token and not ARGS.under_any_token then\nreturn hold.reply_lost(ARGS.token)\nend\nend\nlocal own = hold.own(ARGS.token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nend\nhold.finish(own and \"released\" or \"lapsed\")\nhold.save()\nif hold.outcome ~= \"released\" then\nreturn hold.reply_lost(ARGS.token)\nend\nreturn own and text.reply({ \"released\", clock.now - own[1].since }) or \"already-released\"\n"],
  sha: "475275f31ad46ccf35818dd14192b03181bd84e1",
  keyLockingSha: "88151b573c52afe215f9e084be25d9f74d8fd32e",
};

export const resume: Script<{ id: string; ticketId: string; ticketToken: number; ttlMs: number }> = {
  args: ["id","ticketId","ticketToken","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4])}\n", include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "hold.load()\nif hold.own() then\nreturn hold.reply_held()\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ARGS.ticket_id, ARGS.ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ARGS.ttl_ms, parked[1].label)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "34e286ad693325a04a8365975be03bd07aa7e8a8",
  keyLockingSha: "72c17c1f7fd51f056ceb8bfe4ffd0596b5c041c8",
};
