// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "return allowance.fit((function()\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal was_queued, position = queue.leave(lock, hold.id)\nif was_queued then\nqueue.give_way(lock, position)\nend\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save_even_if_full()\nreturn \"abandoned\"\nend)())\n"],
  sha: "4a3968cb805f670c47a7cc1ca72d6fa018b6c362",
  keyLockingSha: "7360e4018e3e469c99011e0f1e6adac068d82c49",
};

export const acquire: Script<{ id: string; mode: string; permits: number; limit: number; ttlMs: number; label: string; fair: boolean; arrival: number; firstPlaces: number; proposedToken: number; waitMs: number; waitedMs: number; leastSleepMs: number; roundTripMs: number; jitter: number; polls: number; isLast: boolean; ownsId: boolean }> = {
  args: ["id","mode","permits","limit","ttlMs","label","fair","arrival","firstPlaces","proposedToken","waitMs","waitedMs","leastSleepMs","roundTripMs","jitter","polls","isLast","ownsId"],
  parts: ["local ARGS={id=ARGV[1],mode=ARGV[2],permits=tonumber(ARGV[3]),limit=tonumber(ARGV[4]),ttl_ms=tonumber(ARGV[5]),label=ARGV[6],fair=ARGV[7]==\"1\",arrival=tonumber(ARGV[8]),first_places=tonumber(ARGV[9]),proposed_token=tonumber(ARGV[10]),wait_ms=tonumber(ARGV[11]),waited_ms=tonumber(ARGV[12]),least_sleep_ms=tonumber(ARGV[13]),round_trip_ms=tonumber(ARGV[14]),jitter=tonumber(ARGV[15]),polls=tonumber(ARGV[16]),is_last=ARGV[17]==\"1\",owns_id=ARGV[18]==\"1\"}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, include.admission, include.alarm, include.pace, include.rhythm, include.schedule, include.turn, "return allowance.fit((function()\nhold.load()\nreturn turn.ask()\nend)())\n"],
  sha: "5ba4172cd6c5a59b1d22e9abe5dcb71f286084b9",
  keyLockingSha: "c35512b250835510ff21907a86c06c0fce2c14e4",
};

export const adoptToken: Script<{ id: string; granted: number; chosen: number }> = {
  args: ["id","granted","chosen"],
  parts: ["local ARGS={id=ARGV[1],granted=tonumber(ARGV[2]),chosen=tonumber(ARGV[3])}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "return allowance.fit((function()\nhold.load()\nif not (hold.own(ARGS.granted) or hold.own(ARGS.chosen)) then\nreturn hold.reply_lost()\nend\nhold.adopt(ARGS.chosen)\nhold.save()\nreturn hold.reply_held()\nend)())\n"],
  sha: "747dd6d5db9a668d483cb658e3d61aeb416dafc5",
  keyLockingSha: "cf2b4d2aacaf92934ad4b59901c4b7611b824681",
};

export const downgrade: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "return allowance.fit((function()\nhold.load()\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\nend)())\n"],
  sha: "b26ef52a3a7456743a250702bb860e8515dcfbf2",
  keyLockingSha: "b889732ba6b5c9218a9c60313d7dc837f1d55c32",
};

export const extend: Script<{ id: string; token: number; ttlMs: number; maxHoldMs: number }> = {
  args: ["id","token","ttlMs","maxHoldMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),max_hold_ms=tonumber(ARGV[4])}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "return allowance.fit((function()\nhold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal expiry =\nmath.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held() .. \"\\n\" .. own[1].label\nend)())\n"],
  sha: "d1ccc691206bb3b3ccd4d0f6994cc9dff2610381",
  keyLockingSha: "1ea3e094b73ffddad4599ca85656b984e03e6cf3",
};

export const forceRelease: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "return allowance.fit((function()\nlocal freed = { since = ARGS.token / 1000, ids = \"\", names = \"\" }\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token then\nfreed = holder\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids, \"forced\")\nhold.finish(\"forced\")\nbreak\nend\nend\nend\nif not hold.outcome then\nreturn \"not-held\"\nend\nhold.save_even_if_full()\nreturn text.reply({\n\"forced\",\nmath.max(0, clock.now - freed.since),\nfreed.ids:find(\"!\") and 1 or 0,\nfreed.names,\n})\nend)())\n"],
  sha: "4feb70396bf6114d841674a6fb8419649855f850",
  keyLockingSha: "c0aa8b1f682cc734829ab25b9e03d83178b366dc",
};

export const giveBack: Script<{ id: string; ticketId: string; ticketToken: number }> = {
  args: ["id","ticketId","ticketToken"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3])}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "return allowance.fit((function()\nlocal lent = loan.parse(hold.load(1))\nlocal own = hold.own()\nlocal can_park = own and lent and lent.taker_id == hold.id and holders.count_holds(own[1]) == 1\nfor index, lock in ipairs(hold.locks) do\nif can_park then\nlocal holder = own[index]\nholder.ids, holder.token, holder.expiry = \"!\" .. ARGS.ticket_id, ARGS.ticket_token, lent.ticket_expiry\nelse\nholders.drop_hold(lock, \"#\" .. hold.id)\nend\nend\nreturn hold.release(own)\nend)())\n"],
  sha: "407e5198429eb35f8a812aef9340977ece79cfa6",
  keyLockingSha: "9e46bc4b299b8bccdadb2db6455562f4395e9f04",
};

export const handOff: Script<{ id: string; token: number; ttlMs: number; isInQuorum: boolean }> = {
  args: ["id","token","ttlMs","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),is_in_quorum=ARGV[4]==\"1\"}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "return allowance.fit((function()\nhold.load()\nif hold.find(\"!\" .. hold.id, ARGS.token) then\nreturn \"handed-off\"\nend\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ARGS.ttl_ms\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\nend)())\n"],
  sha: "404e467910d0fd86692f07b492ffd9f8c22d7753",
  keyLockingSha: "a8bbe3cdbb5751c39f5a6d518be7b7b74725a8b5",
};

export const inspect: Script<{ withMarks: boolean }> = {
  args: ["withMarks"],
  parts: ["local ARGS={with_marks=ARGV[1]==\"1\"}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.note, include.queue, include.record, "return allowance.fit((function()\nlocal CHUNK = 1000\nlocal fields = { \"locks\" }\nlocal function describe(lock)\nlocal is_claim = not lock.key:find(\":lock:{\", 1, true)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nis_claim and note.label_of(lock, holder) or holder.label,\nholder.ids:sub(1, 1) == \"!\" and 1 or 0,\nholder.names,\n})\nend\nif ARGS.with_marks then\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = holder.ids:sub(2, 13)\nend\nfor mark in lock.queue:gmatch(\"#(............)\") do\nfields[#fields + 1] = mark\nend\nend\nend\nfor first = 1, #KEYS, CHUNK do\nlocal last = math.min(first + CHUNK - 1, #KEYS)\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS, first, last))) do\ndescribe(record.parse(KEYS[first + index - 1], stored))\nend\nend\nreturn text.reply(fields)\nend)())\n"],
  sha: "62bb7c4873f35c5d2d6eebc5e157772c918d47ec",
  keyLockingSha: "a45e0045a003751a3770afb202ba2fa68c10ab2a",
};

export const reenter: Script<{ id: string; outerId: string; token: number; ttlMs: number; mode: string }> = {
  args: ["id","outerId","token","ttlMs","mode"],
  parts: ["local ARGS={id=ARGV[1],outer_id=ARGV[2],token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),mode=ARGV[5]}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "return allowance.fit((function()\nhold.load()\nif hold.own(ARGS.token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. ARGS.outer_id, ARGS.token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)\nreturn hold.reply_lost(ARGS.token)\nelseif ARGS.mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)\nend\nhold.save()\nreturn hold.reply_held()\nend)())\n"],
  sha: "9398ac4968438a85c459da8c0d2959b858984fb9",
  keyLockingSha: "fd02fac2ceab35d7f94d9c901a15ada66d8e2f5a",
};

export const release: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.pace, include.queue, "return allowance.fit((function()\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= ARGS.token and not ARGS.is_in_quorum then\nreturn hold.reply_lost(ARGS.token)\nend\nend\nlocal own = hold.own(ARGS.token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nqueue.leave(lock, hold.id)\nqueue.sweep(lock)\nend\nif ARGS.is_in_quorum and not own then\nif hold.outcome == \"lapsed\" or hold.outcome == \"abandoned\" then\nfor _, lock in ipairs(hold.locks) do\nreceipts.remove(lock, hold.id)\nend\nhold.outcome = nil\nend\nhold.finish(\"ended\")\nend\nreturn hold.release(own, ARGS.token)\nend)())\n"],
  sha: "a526ddfe9a42e6a71b7912b1d5066759c679885d",
  keyLockingSha: "cbba3b04d12f671c2ae09cb6e62cdd61dc972740",
};

export const restore: Script<{ id: string; token: number; mode: string; label: string; since: number; expiry: number }> = {
  args: ["id","token","mode","label","since","expiry"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),mode=ARGV[3],label=ARGV[4],since=tonumber(ARGV[5]),expiry=tonumber(ARGV[6])}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "return allowance.fit((function()\nhold.load()\nif hold.own(ARGS.token) then\nreturn \"restored\"\nend\nlocal outcome = hold.outcome or \"lapsed\"\nif ARGS.expiry <= clock.now or (outcome ~= \"lapsed\" and outcome ~= \"abandoned\") then\nreturn \"refused\"\nend\nfor _, lock in ipairs(hold.locks) do\nholders.drop_hold(lock, \"#\" .. hold.id)\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token and holder.ids:sub(1, 1) == \"#\" then\nlock.reentered = holder\nelseif holder.mode ~= \"r\" or ARGS.mode ~= \"r\" then\nreturn \"refused\"\nend\nend\nend\nfor _, lock in ipairs(hold.locks) do\nlocal holder = lock.reentered\nif not holder then\nholder = {\ntoken = ARGS.token,\nmode = ARGS.mode,\npermits = 0,\nlimit = 0,\nsince = ARGS.since,\nids = \"\",\nlabel = ARGS.label,\nnames = hold.names_together(),\n}\nlock.holders[#lock.holders + 1] = holder\nend\nholder.ids, holder.expiry = holder.ids .. \"#\" .. hold.id, math.max(holder.expiry or 0, ARGS.expiry)\nlock.token = math.max(lock.token, ARGS.token)\nqueue.leave(lock, hold.id)\nreceipts.remove(lock, hold.id)\nend\nredis.call(\"DEL\", hold.receipt_key)\nhold.save()\nreturn \"restored\"\nend)())\n"],
  sha: "05dd67ee82366eebde86f9bc3e83e3bdae21d410",
  keyLockingSha: "66917a0c1086814be7fabc89362494f67d1d1cc3",
};

export const resume: Script<{ id: string; ticketId: string; ticketToken: number; ttlMs: number; loanMs: number }> = {
  args: ["id","ticketId","ticketToken","ttlMs","loanMs"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),loan_ms=tonumber(ARGV[5])}\n", include.allowance, include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "return allowance.fit((function()\nlocal lent = loan.parse(hold.load(1))\nlocal taker = lent and hold.find(\"#\" .. lent.taker_id)\nif hold.own() then\nreturn hold.reply_held()\nelseif taker then\nhold.finish(\"abandoned\")\nhold.save()\nreturn text.reply({ \"lent\", taker[1].expiry - clock.now, taker[1].label })\nelseif hold.outcome == \"abandoned\" then\nreturn text.reply({ \"lent\", 1, \"\" })\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ARGS.ticket_id, ARGS.ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ARGS.ttl_ms, parked[1].label)\nif ARGS.loan_ms > 0 then\nloan.save(KEYS[#KEYS], hold.id, parked[1].expiry, ARGS.loan_ms)\nend\nhold.save()\nreturn hold.reply_held()\nend)())\n"],
  sha: "7ecda532da236f38ad5e4523fbfd38bfa73aa661",
  keyLockingSha: "fcfda106810f93f9ded8f85c0622cbb17f17a49f",
};
