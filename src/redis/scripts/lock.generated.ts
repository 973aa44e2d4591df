// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal was_queued, position = queue.leave(lock, hold.id)\nif was_queued then\nqueue.give_way(lock, position)\nend\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save_even_if_full()\nreturn \"abandoned\"\n"],
  sha: "d96fda9e6e6e81fa56fffc03f7f200fd066980dc",
  keyLockingSha: "635a9d5b6f6e55af10bc62097578a290665e3a05",
};

export const acquire: Script<{ id: string; mode: string; permits: number; limit: number; ttlMs: number; label: string; fair: boolean; mayBeUnused: boolean; arrival: number; firstPlaces: number; proposedToken: number; waitMs: number; waitedMs: number; leastSleepMs: number; roundTripMs: number; jitter: number; polls: number; isLast: boolean; ownsId: boolean }> = {
  args: ["id","mode","permits","limit","ttlMs","label","fair","mayBeUnused","arrival","firstPlaces","proposedToken","waitMs","waitedMs","leastSleepMs","roundTripMs","jitter","polls","isLast","ownsId"],
  parts: ["local ARGS={id=ARGV[1],mode=ARGV[2],permits=tonumber(ARGV[3]),limit=tonumber(ARGV[4]),ttl_ms=tonumber(ARGV[5]),label=ARGV[6],fair=ARGV[7]==\"1\",may_be_unused=ARGV[8]==\"1\",arrival=tonumber(ARGV[9]),first_places=tonumber(ARGV[10]),proposed_token=tonumber(ARGV[11]),wait_ms=tonumber(ARGV[12]),waited_ms=tonumber(ARGV[13]),least_sleep_ms=tonumber(ARGV[14]),round_trip_ms=tonumber(ARGV[15]),jitter=tonumber(ARGV[16]),polls=tonumber(ARGV[17]),is_last=ARGV[18]==\"1\",owns_id=ARGV[19]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.queue, include.admission, include.record, include.hold, include.pace, include.rhythm, include.schedule, "local waiter = { id = hold.id, mode = ARGS.mode, permits = ARGS.permits, limit = ARGS.limit }\nlocal poll = {\nwait = ARGS.wait_ms,\nwaited = ARGS.waited_ms,\nround_trip = ARGS.round_trip_ms,\njitter = ARGS.jitter,\ncount = ARGS.polls,\nfirst_places = ARGS.first_places,\n}\nlocal UNKNOWN_ROUND_TRIP_MS = 200\nlocal function find_places()\nlocal newest = clock.micros\nwaiter.arrival = ARGS.arrival > 0 and ARGS.arrival\nfor _, lock in ipairs(hold.locks) do\nqueue.sweep(lock)\nlock.left = queue.leave(lock, hold.id)\nwaiter.arrival = waiter.arrival or (lock.left and lock.left.arrival)\nnewest = math.max(newest, queue.last_arrival(lock) + 1)\nend\nwaiter.arrival = waiter.arrival or newest\nfor _, lock in ipairs(hold.locks) do\nlock.position = queue.position_for(lock, waiter.arrival, hold.id)\nend\nend\nlocal function has_free_entry(lock)\nreturn holders.count(lock) + queue.length(lock) < record.MOST_ENTRIES\nend\nlocal function yields_from(own_lock, blocked_locks)\nlocal from = queue.NEVER\nfor _, lock in ipairs(blocked_locks) do\nlocal oldest = lock.holders[1]\nif oldest and lock ~= own_lock then\nfrom = math.min(from, math.max(0, 2 * oldest.since - math.floor(waiter.arrival / 1000)))\nend\nend\nreturn from\nend\nlocal function refuse_for_good(reply)\nfor _, lock in ipairs(hold.locks) do\nif lock.left then\nqueue.give_way(lock, lock.position)\nend\nend\nif ARGS.owns_id then\nhold.finish(\"abandoned\")\nend\nhold.save()\nreturn text.reply(reply)\nend\nif ARGS.may_be_unused and #KEYS == 2 then\nhold.locks[1] = record.parse(KEYS[1])\nhold.grant(waiter, ARGS.ttl_ms, ARGS.label)\nif record.save(hold.locks[1], \"NX\") then\nreturn hold.reply_held()\nend\nend\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nend\nlocal is_repeated_refusal = hold.outcome == \"abandoned\" and ARGS.is_last\nfor _, lock in ipairs(hold.locks) do\nif holders.find(lock, hold.id) or (hold.outcome and not is_repeated_refusal) then\nreturn hold.reply_lost()\nend\nend\nfind_places()\nlocal blocked_locks, plan, places, blocked_by = {}, { sleep = 0, echo = 0 }, 0, \"\"\nfor _, lock in ipairs(hold.locks) do\nlocal is_full = not holders.leave_room(lock, has_free_entry)\nlocal is_admitted = admission.admits(lock, waiter, lock.position)\nlocal other_limit = admission.other_kind(lock, waiter)\nif other_limit then\nreturn refuse_for_good({ \"other-limit\", other_limit })\nelseif is_full then\nreturn refuse_for_good({ \"full\" })\nelseif not is_admitted then\nblocked_locks[#blocked_locks + 1] = lock\nblocked_by = blocked_by == \"\" and lock.holders[1] and lock.holders[1].label or blocked_by\nlocal ahead = admission.ahead(lock, waiter, lock.position)\nlocal own_plan = schedule.next_poll(lock, ahead, queue.length(lock), poll)\nif\nown_plan.is_guess == plan.is_guess and own_plan.sleep >= plan.sleep\nor own_plan.is_guess and not plan.is_guess\nthen\nplan, places = own_plan, ahead.places\nend\nend\nend\nif #blocked_locks == 0 and not is_repeated_refusal then\nhold.grant(waiter, ARGS.ttl_ms, ARGS.label, ARGS.proposed_token)\nhold.save()\nreturn hold.reply_held()\nend\nlocal refusal = { \"refused\", plan.sleep, plan.echo, waiter.arrival, places, blocked_by }\nif ARGS.is_last then\nreturn refuse_for_good(refusal)\nend\nlocal function due_after(sleep)\nreturn clock.now + math.max(poll.round_trip, math.min(sleep, poll.wait - poll.waited))\nend\nlocal due = due_after(math.max(plan.sleep, ARGS.least_sleep_ms))\nlocal round_trip = poll.round_trip > 0 and poll.round_trip or UNKNOWN_ROUND_TRIP_MS\nlocal late_from = plan.is_guess and 0 or due_after(plan.sleep) + round_trip + queue.LATENESS_MS\nlate_from = ARGS.fair and queue.NEVER or late_from\nfor _, lock in ipairs(hold.locks) do\nlocal permits = admission.permits_reserved(lock, waiter)\nlocal entry = { id = hold.id, arrival = waiter.arrival, mode = waiter.mode, permits = permits }\nqueue.join(lock, lock.position, entry, due, math.min(late_from, yields_from(lock, blocked_locks)))\nend\nhold.save()\nreturn text.reply(refusal)\n"],
  sha: "3cef741041dcc2725a821764d8b6a1e005dbc1fa",
  keyLockingSha: "38f7ef637175fc88c37b027a50cbd549f1470e09",
};

export const adoptToken: Script<{ id: string; granted: number; chosen: number }> = {
  args: ["id","granted","chosen"],
  parts: ["local ARGS={id=ARGV[1],granted=tonumber(ARGV[2]),chosen=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.granted) or hold.own(ARGS.chosen)\nif not own then\nreturn hold.reply_lost()\nend\nfor index, lock in ipairs(hold.locks) do\nown[index].token, lock.token = ARGS.chosen, math.max(lock.token, ARGS.chosen)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "f9396a48e024072b464202976c273833de50a72f",
  keyLockingSha: "cb10a42f1e659234c234d811c6d7ba676b3ff66a",
};

export const downgrade: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "1f605991da86b761dd6069f6ac1d4439119d34c6",
  keyLockingSha: "c4f388c140d9dbe17e5ed63f062730ce0b6e28f1",
};

export const extend: Script<{ id: string; token: number; ttlMs: number; maxHoldMs: number }> = {
  args: ["id","token","ttlMs","maxHoldMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),max_hold_ms=tonumber(ARGV[4])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal expiry =\nmath.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "e3ec9a6b5464fa83e73e30e4168e7d9a8f5a2e4e",
  keyLockingSha: "19bd940acd2d8a957007cac4487f66b0d9b3ef05",
};

export const forceRelease: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "local freed = { since = ARGS.token / 1000, ids = \"\", names = \"\" }\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token then\nfreed = holder\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids:gsub(\"!\", \"#\"), \"forced\")\nhold.finish(\"forced\")\nbreak\nend\nend\nend\nif not hold.outcome then\nreturn \"not-held\"\nend\nhold.save_even_if_full()\nreturn text.reply({\n\"forced\",\nmath.max(0, clock.now - freed.since),\nfreed.ids:find(\"!\") and 1 or 0,\nfreed.names,\n})\n"],
  sha: "3303ab58ba22c341884d0d30e8730750de0bb521",
  keyLockingSha: "dd880cf818a170205513531a7c2b297741fc600d",
};

export const giveBack: Script<{ id: string; ticketId: string; ticketToken: number }> = {
  args: ["id","ticketId","ticketToken"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal own = hold.own()\nlocal can_park = own and lent and lent.taker_id == hold.id and holders.count_holds(own[1]) == 1\nfor index, lock in ipairs(hold.locks) do\nif can_park then\nlocal holder = own[index]\nholder.ids, holder.token, holder.expiry = \"!\" .. ARGS.ticket_id, ARGS.ticket_token, lent.ticket_expiry\nelse\nholders.drop_hold(lock, \"#\" .. hold.id)\nend\nend\nhold.finish(own and \"released\" or \"lapsed\")\nhold.save_even_if_full()\nreturn hold.reply_released(own)\n"],
  sha: "af5ece18a76d7bf541934d21b2c4582672b37e01",
  keyLockingSha: "bbb0471c7a48c239e953a08112f03e6214afde3f",
};

export const handOff: Script<{ id: string; token: number; ttlMs: number }> = {
  args: ["id","token","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.find(\"!\" .. hold.id, ARGS.token) then\nreturn \"handed-off\"\nend\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ARGS.ttl_ms\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "7c725124fa962964c1aae85c9db2b0ddad20e0b8",
  keyLockingSha: "f46aa7e38903018108da4ab1027dd957e21161b4",
};

export const inspect: Script<{ isOfClaims: boolean }> = {
  args: ["isOfClaims"],
  parts: ["local ARGS={is_of_claims=ARGV[1]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.note, include.queue, include.record, "local CHUNK = 1000\nlocal fields = { \"locks\" }\nlocal function describe(lock)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nARGS.is_of_claims and note.label_of(lock, holder) or holder.label,\nholder.ids:sub(1, 1) == \"!\" and 1 or 0,\nholder.names or \"\",\n})\nend\nend\nfor first = 1, #KEYS, CHUNK do\nlocal last = math.min(first + CHUNK - 1, #KEYS)\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS, first, last))) do\ndescribe(record.parse(KEYS[first + index - 1], stored))\nend\nend\nreturn text.reply(fields)\n"],
  sha: "0bb4f88320eafed74854c0b61e84043004272032",
  keyLockingSha: "8e13112b3a6ed96fccc9c7540211ca82ac42893f",
};

export const reenter: Script<{ id: string; outerId: string; token: number; ttlMs: number; mode: string }> = {
  args: ["id","outerId","token","ttlMs","mode"],
  parts: ["local ARGS={id=ARGV[1],outer_id=ARGV[2],token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),mode=ARGV[5]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.own(ARGS.token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. ARGS.outer_id, ARGS.token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)\nreturn hold.reply_lost(ARGS.token)\nelseif ARGS.mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "87c972c2e4d5aeb10f4836c12417de23921af768",
  keyLockingSha: "596f9505d59e4dafa77b16951aa755dd8d4f4483",
};

export const release: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.pace, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= ARGS.token and not ARGS.is_in_quorum then\nreturn hold.reply_lost(ARGS.token)\nend\nend\nlocal own = hold.own(ARGS.token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nqueue.leave(lock, hold.id)\nqueue.sweep(lock)\nend\nif ARGS.is_in_quorum and not own and (hold.outcome == \"lapsed\" or hold.outcome == \"abandoned\") then\nfor _, lock in ipairs(hold.locks) do\nreceipts.remove(lock, hold.id)\nend\nhold.outcome = nil\nend\nhold.finish(own and \"released\" or ARGS.is_in_quorum and \"ended\" or \"lapsed\")\nhold.save_even_if_full()\nreturn hold.reply_released(own, ARGS.token)\n"],
  sha: "682b9243615ea4f6db5654aaf8bb7155ac18bda5",
  keyLockingSha: "22b03746a701ab268021c700903b319263c16535",
};

export const restore: Script<{ id: string; token: number; mode: string; since: number; expiry: number }> = {
  args: ["id","token","mode","since","expiry"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),mode=ARGV[3],since=tonumber(ARGV[4]),expiry=tonumber(ARGV[5])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nif hold.own(ARGS.token) then\nreturn \"restored\"\nend\nlocal outcome = hold.outcome or \"lapsed\"\nif ARGS.expiry <= clock.now or (outcome ~= \"lapsed\" and outcome ~= \"abandoned\") then\nreturn \"refused\"\nend\nfor _, lock in ipairs(hold.locks) do\nholders.drop_hold(lock, \"#\" .. hold.id)\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token and holder.ids:sub(1, 1) == \"#\" then\nlock.reentered = holder\nelseif holder.mode ~= \"r\" or ARGS.mode ~= \"r\" then\nreturn \"refused\"\nend\nend\nend\nfor _, lock in ipairs(hold.locks) do\nlocal holder = lock.reentered\nif not holder then\nholder = {\ntoken = ARGS.token,\nmode = ARGS.mode,\npermits = 0,\nlimit = 0,\nsince = ARGS.since,\nids = \"\",\nlabel = \"\",\n}\nlock.holders[#lock.holders + 1] = holder\nend\nholder.ids, holder.expiry = holder.ids .. \"#\" .. hold.id, math.max(holder.expiry or 0, ARGS.expiry)\nlock.token = math.max(lock.token, ARGS.token)\nqueue.leave(lock, hold.id)\nreceipts.remove(lock, hold.id)\nend\nredis.call(\"DEL\", hold.receipt_key)\nhold.save()\nreturn \"restored\"\n"],
  sha: "1d96a7597a2663ccb258ea70851a54bdc4f60b0f",
  keyLockingSha: "3d2b5fb5cf77aee465d038d5dd2095128b2d2202",
};

export const resume: Script<{ id: string; ticketId: string; ticketToken: number; ttlMs: number; loanMs: number }> = {
  args: ["id","ticketId","ticketToken","ttlMs","loanMs"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),loan_ms=tonumber(ARGV[5])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal taker = lent and hold.find(\"#\" .. lent.taker_id)\nif hold.own() then\nreturn hold.reply_held()\nelseif taker then\nhold.finish(\"abandoned\")\nhold.save()\nreturn text.reply({ \"lent\", taker[1].expiry - clock.now, taker[1].label })\nelseif hold.outcome == \"abandoned\" then\nreturn text.reply({ \"lent\", 1, \"\" })\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ARGS.ticket_id, ARGS.ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ARGS.ttl_ms, parked[1].label)\nif ARGS.loan_ms > 0 then\nloan.save(KEYS[#KEYS], hold.id, parked[1].expiry, ARGS.loan_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "1a2e94b142f09a61f275ccfbf0ca56823f4b9129",
  keyLockingSha: "09aaf9f50c8794c6c50318953f3fa070572b1460",
};
