// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nqueue.leave(lock, hold.id)\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save()\nreturn \"abandoned\"\n"],
  sha: "a17434ecd005eb56142300a76901c07481e6f0e3",
  keyLockingSha: "278600fa8a850da0923d765e7b64cafc63ba163f",
};

export const acquire: Script = {
  parts: [include.clock, include.queue, include.admission, include.holders, include.text, include.receipts, include.record, include.hold, include.pace, "local waiter = { id = hold.id, mode = ARGV[2], permits = tonumber(ARGV[3]), limit = tonumber(ARGV[4]) }\nlocal ttl, label, fair, known_arrival = tonumber(ARGV[5]), ARGV[6], ARGV[7] == \"1\", tonumber(ARGV[8])\nlocal poll = {\nwait = tonumber(ARGV[9]),\nwaited = tonumber(ARGV[10]),\nround_trip = tonumber(ARGV[11]),\njitter = tonumber(ARGV[12]),\ncount = tonumber(ARGV[13]),\n}\nlocal is_last_poll, id_is_shared = ARGV[14] == \"1\", ARGV[15] == \"1\"\nlocal NEVER = 9999999999999\nlocal LATENESS_MS = 50\nlocal UNKNOWN_ROUND_TRIP_MS = 200\nlocal function find_places()\nlocal newest = clock.micros\nwaiter.arrival = known_arrival > 0 and known_arrival\nfor _, lock in ipairs(hold.locks) do\nqueue.sweep(lock)\nwaiter.arrival = queue.leave(lock, hold.id) or waiter.arrival\nnewest = math.max(newest, queue.last_arrival(lock) + 1)\nend\nwaiter.arrival = waiter.arrival or newest\nfor _, lock in ipairs(hold.locks) do\nlock.position = queue.position_for(lock, waiter.arrival, hold.id)\nend\nend\nlocal function yields_from(own_lock, blocked_locks)\nlocal from = NEVER\nfor _, lock in ipairs(blocked_locks) do\nlocal oldest = lock.holders[1]\nif oldest and lock ~= own_lock then\nfrom = math.min(from, math.max(0, 2 * oldest.since - math.floor(waiter.arrival / 1000)))\nend\nend\nreturn from\nend\nlocal function refuse(reply)\nif not id_is_shared then\nhold.finish(\"abandoned\")\nend\nhold.save()\nreturn text.reply(reply)\nend\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nend\nlocal is_repeated_refusal = hold.outcome == \"abandoned\" and is_last_poll\nfor _, lock in ipairs(hold.locks) do\nif holders.find(lock, hold.id) or (hold.outcome and not is_repeated_refusal) then\nreturn hold.reply_lost()\nend\nend\nfind_places()\nlocal blocked_locks, delay = {}, 0\nfor _, lock in ipairs(hold.locks) do\nlocal other_limit = admission.other_limit(lock, waiter)\nif other_limit then\nreturn refuse({ \"other-limit\", other_limit })\nelseif #lock.holders + queue.length(lock) >= record.MOST_ENTRIES then\nreturn refuse({ \"full\" })\nend\nlocal turns, began = admission.turns_ahead(lock, waiter, lock.position)\nif turns > 0 then\nblocked_locks[#blocked_locks + 1] = lock\ndelay = math.max(delay, pace.next_poll(lock, turns, began, queue.length(lock), poll))\nend\nend\nif #blocked_locks == 0 and not is_repeated_refusal then\nhold.grant(waiter, ttl, label)\nhold.save()\nreturn hold.reply_held()\nelseif is_last_poll then\nreturn refuse({ \"refused\", delay, waiter.arrival })\nend\nlocal round_trip = poll.round_trip > 0 and poll.round_trip or UNKNOWN_ROUND_TRIP_MS\nlocal due = clock.now + math.max(poll.round_trip, math.min(delay, poll.wait - poll.waited))\nlocal late_from = fair and NEVER or due + round_trip + LATENESS_MS\nfor _, lock in ipairs(hold.locks) do\nqueue.join(lock, lock.position, waiter, due, math.min(late_from, yields_from(lock, blocked_locks)))\nend\nhold.save()\nreturn text.reply({ \"refused\", delay, waiter.arrival })\n"],
  sha: "5520ddf8a9125dd543dac568a5e3c15c143cd532",
  keyLockingSha: "c797cf7dd6e9d5d27197d7d1c38653486d0e7c5e",
};

export const adoptToken: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local granted, chosen = tonumber(ARGV[2]), tonumber(ARGV[3])\nhold.load()\nlocal own = hold.own(granted) or hold.own(chosen)\nif not own then\nreturn hold.reply_lost()\nend\nfor index, lock in ipairs(hold.locks) do\nown[index].token, lock.token = chosen, math.max(lock.token, chosen)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "39eda16769a73e59e88c34150720cee365730efb",
  keyLockingSha: "d7cb7c9332b168ea8b14e795dbdb7b0d0613beee",
};

export const downgrade: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token = tonumber(ARGV[2])\nhold.load()\nlocal own = hold.own(token)\nif not own then\nreturn hold.reply_lost(token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "bb9eca6dc22fe2c42826f06c811647e8e27349d0",
  keyLockingSha: "d61eb886aecd457d9e256e837651d93fd0a5f558",
};

export const extend: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token, ttl, max_hold = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])\nhold.load()\nlocal own = hold.own(token)\nif not own then\nreturn hold.reply_lost(token)\nend\nlocal expiry = math.min(clock.now + ttl, max_hold > 0 and own[1].since + max_hold or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "08772e35265fa144a62a836c5c6275491386c3f0",
  keyLockingSha: "f141ee611f9ee900c7ea89ca572ed24184cc850f",
};

export const forceRelease: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token = tonumber(ARGV[2])\nhold.load()\nlocal lock = hold.locks[1]\nfor _, holder in ipairs(lock.holders) do\nif holder.token == token then\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids:gsub(\"!\", \"#\"), \"forced\")\nhold.finish(\"forced\")\nhold.save()\nbreak\nend\nend\nreturn hold.outcome and \"forced\" or \"not-held\"\n"],
  sha: "6184daa9e2718bb73feef12dd3211d863fa9067c",
  keyLockingSha: "9c15ac3c1baca1256980452c8985da8e1e34d35c",
};

export const handOff: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token, ttl = tonumber(ARGV[2]), tonumber(ARGV[3])\nhold.load()\nif hold.find(\"!\" .. hold.id, token) then\nreturn \"handed-off\"\nend\nlocal own = hold.own(token)\nif not own then\nreturn hold.reply_lost(token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ttl\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "a1548bff8edb60dfca01c2c2bfaa1aed6af97b20",
  keyLockingSha: "edb69ce049de91d22721618b046f17f5dba9afc5",
};

export const inspect: Script = {
  parts: [include.clock, include.holders, include.queue, include.text, include.receipts, include.record, "local fields = { \"locks\" }\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS))) do\nlocal lock = record.parse(KEYS[index], stored)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nholder.label,\n})\nend\nend\nreturn text.reply(fields)\n"],
  sha: "71eb4387afeaff2f61140be74d7910152c6ceaae",
  keyLockingSha: "eac3f9ae5319dd9ac9b610083c494e7bd0b367a1",
};

export const reenter: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local outer_id, token, ttl, mode = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[5]\nhold.load()\nif hold.own(token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. outer_id, token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], outer_id)\nreturn hold.reply_lost(token)\nelseif mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ttl)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "005889af8105da972038dda54cd0f4d0978c7e88",
  keyLockingSha: "d26106c3e362409c4440fbe7845765885622d409",
};

export const release: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.pace, "local token, under_any_token = tonumber(ARGV[2]), ARGV[3] == \"1\"\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= token and not under_any_token then\nreturn hold.reply_lost(token)\nend\nend\nlocal own = hold.own(token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nend\nhold.finish(own and \"released\" or \"lapsed\")\nhold.save()\nif hold.outcome ~= \"released\" then\nreturn hold.reply_lost(token)\nend\nreturn own and text.reply({ \"released\", clock.now - own[1].since }) or \"already-released\"\n"],
  sha: "f36f88ee675530f09b44ac9e295056d589fe8ed6",
  keyLockingSha: "79a05a48eabbc94c36d8ad48b68b7463ec18024f",
};

export const resume: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local ticket_id, ticket_token, ttl = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ticket_id, ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ttl, parked[1].label)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "64308b3e6e556dd5832e4608357cbe38b6c67d5c",
  keyLockingSha: "fd34f1b57ceb6ccbe41c8d808900b6a85c6446e5",
};

export const scan: Script = {
  parts: [include.text, "local page = redis.call(\"SCAN\", ARGV[1], \"MATCH\", ARGV[2], \"COUNT\", \"500\")\ntable.insert(page[2], 1, text.reply({ \"page\", page[1] }))\nreturn text.reply(page[2])\n"],
  sha: "ac2f47cef48d378e9eb1ae31631c85869abccbda",
};
