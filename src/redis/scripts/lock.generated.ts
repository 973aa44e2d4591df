// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nqueue.leave(lock, hold.id)\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save()\nreturn \"abandoned\"\n"],
  sha: "e09f1f9f01d37489d6d4d30f65056e794d37927a",
  keyLockingSha: "02b1fe8e3257cb23d69cd2b6008230377acecd8b",
};

export const acquire: Script = {
  parts: [include.clock, include.queue, include.admission, include.holders, include.text, include.receipts, include.record, include.hold, include.pace, "local waiter = { id = hold.id, mode = ARGV[2], permits = tonumber(ARGV[3]), limit = tonumber(ARGV[4]) }\nlocal ttl, label, fair, known_arrival = tonumber(ARGV[5]), ARGV[6], ARGV[7] == \"1\", tonumber(ARGV[8])\nlocal poll = {\nwait = tonumber(ARGV[9]),\nwaited = tonumber(ARGV[10]),\nround_trip = tonumber(ARGV[11]),\njitter = tonumber(ARGV[12]),\ncount = tonumber(ARGV[13]),\n}\nlocal is_last_poll, id_is_shared = ARGV[14] == \"1\", ARGV[15] == \"1\"\nlocal NEVER = 9999999999999\nlocal LATENESS_MS = 50\nlocal UNKNOWN_ROUND_TRIP_MS = 200\nlocal function find_places()\nlocal newest = clock.micros\nwaiter.arrival = known_arrival > 0 and known_arrival\nfor _, lock in ipairs(hold.locks) do\nqueue.sweep(lock)\nwaiter.arrival = queue.leave(lock, hold.id) or waiter.arrival\nnewest = math.max(newest, queue.last_arrival(lock) + 1)\nend\nwaiter.arrival = waiter.arrival or newest\nfor _, lock in ipairs(hold.locks) do\nlock.position = queue.position_for(lock, waiter.arrival, hold.id)\nend\nend\nlocal function yields_from(own_lock, blocked_locks)\nlocal from = NEVER\nfor _, lock in ipairs(blocked_locks) do\nlocal oldest = lock.holders[1]\nif oldest and lock ~= own_lock then\nfrom = math.min(from, math.max(0, 2 * oldest.since - math.floor(waiter.arrival / 1000)))\nend\nend\nreturn from\nend\nlocal function refuse(reply)\nif not id_is_shared then\nhold.finish(\"abandoned\")\nend\nhold.save()\nreturn text.reply(reply)\nend\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nend\nlocal is_repeated_refusal = hold.outcome == \"abandoned\" and is_last_poll\nfor _, lock in ipairs(hold.locks) do\nif holders.find(lock, hold.id) or (hold.outcome and not is_repeated_refusal) then\nreturn hold.reply_lost()\nend\nend\nfind_places()\nlocal blocked_locks, delay = {}, 0\nfor _, lock in ipairs(hold.locks) do\nlocal other_limit = admission.other_limit(lock, waiter)\nif other_limit then\nreturn refuse({ \"other-limit\", other_limit })\nelseif #lock.holders + queue.length(lock) >= record.MOST_ENTRIES then\nreturn refuse({ \"full\" })\nend\nlocal turns, began = admission.turns_ahead(lock, waiter, lock.position)\nif turns > 0 then\nblocked_locks[#blocked_locks + 1] = lock\ndelay = math.max(delay, pace.next_poll(lock, turns, began, queue.length(lock), poll))\nend\nend\nif #blocked_locks == 0 and not is_repeated_refusal then\nhold.grant(waiter, ttl, label)\nhold.save()\nreturn hold.reply_held()\nelseif is_last_poll then\nreturn refuse({ \"refused\", delay, waiter.arrival })\nend\nlocal round_trip = poll.round_trip > 0 and poll.round_trip or UNKNOWN_ROUND_TRIP_MS\nlocal due = clock.now + math.max(poll.round_trip, math.min(delay, poll.wait - poll.waited))\nlocal late_from = fair and NEVER or due + round_trip + LATENESS_MS\nfor _, lock in ipairs(hold.locks) do\nqueue.join(lock, lock.position, waiter, due, math.min(late_from, yields_from(lock, blocked_locks)))\nend\nhold.save()\nreturn text.reply({ \"refused\", delay, waiter.arrival })\n"],
  sha: "adefcdd0b2a34330afbed74348ef7c1d228bdbb5",
  keyLockingSha: "258f86731efe6c244a9fe0012699b5f1b8a55d45",
};

export const adoptToken: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local granted, chosen = tonumber(ARGV[2]), tonumber(ARGV[3])\nhold.load()\nlocal own = hold.own(granted) or hold.own(chosen)\nif not own then\nreturn hold.reply_lost()\nend\nfor index, lock in ipairs(hold.locks) do\nown[index].token, lock.token = chosen, math.max(lock.token, chosen)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "c50b36c4218815be0eebd3df6fda90c4359d48c8",
  keyLockingSha: "2e25cf6b256bee9bbef0f2cc038750a314bde7a4",
};

export const downgrade: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token = tonumber(ARGV[2])\nhold.load()\nlocal own = hold.own(token)\nif not own then\nreturn hold.reply_lost(token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "f3e15105369b8dff95294025ef7c0333187c7cb0",
  keyLockingSha: "0f13ca239ec8ec4fe1f1774ee2a5ed31974aa6fb",
};

export const extend: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token, ttl, max_hold = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])\nhold.load()\nlocal own = hold.own(token)\nif not own then\nreturn hold.reply_lost(token)\nend\nlocal expiry = math.min(clock.now + ttl, max_hold > 0 and own[1].since + max_hold or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "a2b3af232bfe5af095a7adf0627ec8e2c00b6df7",
  keyLockingSha: "01bafe0f6e3e4bce21afa08d3001b8b4ec2b5bf8",
};

export const forceRelease: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token = tonumber(ARGV[2])\nhold.load()\nlocal lock = hold.locks[1]\nfor _, holder in ipairs(lock.holders) do\nif holder.token == token then\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids:gsub(\"!\", \"#\"), \"forced\")\nhold.finish(\"forced\")\nhold.save()\nbreak\nend\nend\nreturn hold.outcome and \"forced\" or \"not-held\"\n"],
  sha: "f88d1ca1b4fec036368f28dd1c019e3dce43d61a",
  keyLockingSha: "9bbe6fc8eaef4462319981566ae72aca1e8785a7",
};

export const handOff: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local token, ttl = tonumber(ARGV[2]), tonumber(ARGV[3])\nhold.load()\nif hold.find(\"!\" .. hold.id, token) then\nreturn \"handed-off\"\nend\nlocal own = hold.own(token)\nif not own then\nreturn hold.reply_lost(token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ttl\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "7a937e9d258858a1c5f3b165a45dafc49085dc35",
  keyLockingSha: "dd7db6e135817ba4bb531dd2338cdb1baac0cada",
};

export const inspect: Script = {
  parts: [include.clock, include.holders, include.queue, include.text, include.receipts, include.record, "local fields = { \"locks\" }\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS))) do\nlocal lock = record.parse(KEYS[index], stored)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nholder.label,\n})\nend\nend\nreturn text.reply(fields)\n"],
  sha: "9374f9aa4cb9995b935f1c18e00d3ac8c138b47e",
  keyLockingSha: "33023327a45a2261034f6d8087b1158a0bbb7eeb",
};

export const reenter: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local outer_id, token, ttl, mode = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[5]\nhold.load()\nif hold.own(token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. outer_id, token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], outer_id)\nreturn hold.reply_lost(token)\nelseif mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ttl)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "0311b0ab647ff02ffe87ff1ed4a41cad9035b3d9",
  keyLockingSha: "999f8312dc915366d8fcd52f7aed8f066289e533",
};

export const release: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, include.pace, "local token, under_any_token = tonumber(ARGV[2]), ARGV[3] == \"1\"\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= token and not under_any_token then\nreturn hold.reply_lost(token)\nend\nend\nlocal own = hold.own(token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nend\nhold.finish(own and \"released\" or \"lapsed\")\nhold.save()\nif hold.outcome ~= \"released\" then\nreturn hold.reply_lost(token)\nend\nreturn own and text.reply({ \"released\", clock.now - own[1].since }) or \"already-released\"\n"],
  sha: "796e9741db9395b04f84dcb558348748b44c2a79",
  keyLockingSha: "05d91ff9a798b03bf92634d60c6333237a03cb2e",
};

export const resume: Script = {
  parts: [include.clock, include.holders, include.text, include.receipts, include.record, include.hold, "local ticket_id, ticket_token, ttl = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])\nhold.load()\nif hold.own() then\nreturn hold.reply_held()\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ticket_id, ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ttl, parked[1].label)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "e13f72807ced986818b6d5128aeef3d0c47f7a37",
  keyLockingSha: "6bef78ef9c74ff76d571800d42fad3df6ee56d8f",
};

export const scan: Script = {
  parts: [include.text, "local page = redis.call(\"SCAN\", ARGV[1], \"MATCH\", ARGV[2], \"COUNT\", \"500\")\ntable.insert(page[2], 1, text.reply({ \"page\", page[1] }))\nreturn text.reply(page[2])\n"],
  sha: "ac2f47cef48d378e9eb1ae31631c85869abccbda",
};
