// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal was_queued, position = queue.leave(lock, hold.id)\nif was_queued then\nqueue.give_way(lock, position)\nend\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save_even_if_full()\nreturn \"abandoned\"\n"],
  sha: "478cf1504fa1bfbb2de7b49e8ef50bcddbaca4f4",
  keyLockingSha: "f8718f7c09816c7c46877f2a3d400a9c9f061c96",
};

export const acquire: Script<{ id: string; mode: string; permits: number; limit: number; ttlMs: number; label: string; fair: boolean; arrival: number; firstPlaces: number; proposedToken: number; waitMs: number; waitedMs: number; leastSleepMs: number; roundTripMs: number; jitter: number; polls: number; isLast: boolean; ownsId: boolean }> = {
  args: ["id","mode","permits","limit","ttlMs","label","fair","arrival","firstPlaces","proposedToken","waitMs","waitedMs","leastSleepMs","roundTripMs","jitter","polls","isLast","ownsId"],
  parts: ["local ARGS={id=ARGV[1],mode=ARGV[2],permits=tonumber(ARGV[3]),limit=tonumber(ARGV[4]),ttl_ms=tonumber(ARGV[5]),label=ARGV[6],fair=ARGV[7]==\"1\",arrival=tonumber(ARGV[8]),first_places=tonumber(ARGV[9]),proposed_token=tonumber(ARGV[10]),wait_ms=tonumber(ARGV[11]),waited_ms=tonumber(ARGV[12]),least_sleep_ms=tonumber(ARGV[13]),round_trip_ms=tonumber(ARGV[14]),jitter=tonumber(ARGV[15]),polls=tonumber(ARGV[16]),is_last=ARGV[17]==\"1\",owns_id=ARGV[18]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, include.admission, include.alarm, include.pace, include.rhythm, include.schedule, include.turn, "hold.load()\nreturn turn.ask()\n"],
  sha: "2a24eca8ed61d6065426bd741d267271368750e5",
  keyLockingSha: "63babf988e1478cde61f05a6460ad6b1c731f70d",
};

export const adoptToken: Script<{ id: string; granted: number; chosen: number }> = {
  args: ["id","granted","chosen"],
  parts: ["local ARGS={id=ARGV[1],granted=tonumber(ARGV[2]),chosen=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif not (hold.own(ARGS.granted) or hold.own(ARGS.chosen)) then\nreturn hold.reply_lost()\nend\nhold.adopt(ARGS.chosen)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "7ba6c0a5152d1fd9cb08f5a5602fe982a7b7d563",
  keyLockingSha: "9a4ef1556be6bafdfbfe21978b724323f213fb66",
};

export const downgrade: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "70870870105bf9412bde24a63e8e66cb7d063a61",
  keyLockingSha: "6cbe94815c69e6437444a764aff6ff5c6a878ee0",
};

export const extend: Script<{ id: string; token: number; ttlMs: number; maxHoldMs: number }> = {
  args: ["id","token","ttlMs","maxHoldMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),max_hold_ms=tonumber(ARGV[4])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal expiry =\nmath.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held() .. \"\\n\" .. own[1].label\n"],
  sha: "2829c94fcdea12346eac54f7e4b8ead915121172",
  keyLockingSha: "7320da7697fad8daf8e1e1215007c6edb96efc8f",
};

export const forceRelease: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "local freed = { since = ARGS.token / 1000, ids = \"\", names = \"\" }\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token then\nfreed = holder\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids, \"forced\")\nhold.finish(\"forced\")\nbreak\nend\nend\nend\nif not hold.outcome then\nreturn \"not-held\"\nend\nhold.save_even_if_full()\nreturn text.reply({\n\"forced\",\nmath.max(0, clock.now - freed.since),\nfreed.ids:find(\"!\") and 1 or 0,\nfreed.names,\n})\n"],
  sha: "de150e15098fe82501bd2b3985168ba7f8a73902",
  keyLockingSha: "6667cd09190d0ccf3d673c2d4b3a93c9d5413c61",
};

export const giveBack: Script<{ id: string; ticketId: string; ticketToken: number }> = {
  args: ["id","ticketId","ticketToken"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal own = hold.own()\nlocal can_park = own and lent and lent.taker_id == hold.id and holders.count_holds(own[1]) == 1\nfor index, lock in ipairs(hold.locks) do\nif can_park then\nlocal holder = own[index]\nholder.ids, holder.token, holder.expiry = \"!\" .. ARGS.ticket_id, ARGS.ticket_token, lent.ticket_expiry\nelse\nholders.drop_hold(lock, \"#\" .. hold.id)\nend\nend\nreturn hold.release(own)\n"],
  sha: "a2ae27636916c5e03e3887ed77d2f9178c163d1c",
  keyLockingSha: "37cee7ddaa3dfeaefe21be53e6c2864d2aaf7268",
};

export const handOff: Script<{ id: string; token: number; ttlMs: number; isInQuorum: boolean }> = {
  args: ["id","token","ttlMs","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),is_in_quorum=ARGV[4]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.find(\"!\" .. hold.id, ARGS.token) then\nreturn \"handed-off\"\nend\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ARGS.ttl_ms\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "22a12561005d87e756b2489d66b03839d77b7135",
  keyLockingSha: "1faf1dcd2e34ec5c4043124b4e29a3c7f6692cde",
};

export const inspect: Script<{ withMarks: boolean }> = {
  args: ["withMarks"],
  parts: ["local ARGS={with_marks=ARGV[1]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.note, include.queue, include.record, "local CHUNK = 1000\nlocal fields = { \"locks\" }\nlocal function describe(lock)\nlocal is_claim = not lock.key:find(\":lock:{\", 1, true)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nis_claim and note.label_of(lock, holder) or holder.label,\nholder.ids:sub(1, 1) == \"!\" and 1 or 0,\nholder.names,\n})\nend\nif ARGS.with_marks then\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = holder.ids:sub(2, 13)\nend\nfor mark in lock.queue:gmatch(\"#(............)\") do\nfields[#fields + 1] = mark\nend\nend\nend\nfor first = 1, #KEYS, CHUNK do\nlocal last = math.min(first + CHUNK - 1, #KEYS)\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS, first, last))) do\ndescribe(record.parse(KEYS[first + index - 1], stored))\nend\nend\nreturn text.reply(fields)\n"],
  sha: "6466bb25fb9980634345fb78f96cb961fd224ec6",
  keyLockingSha: "f8555e021f3dcfd0687a54c0ddc3f26260fa92cf",
};

export const reenter: Script<{ id: string; outerId: string; token: number; ttlMs: number; mode: string }> = {
  args: ["id","outerId","token","ttlMs","mode"],
  parts: ["local ARGS={id=ARGV[1],outer_id=ARGV[2],token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),mode=ARGV[5]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.own(ARGS.token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. ARGS.outer_id, ARGS.token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)\nreturn hold.reply_lost(ARGS.token)\nelseif ARGS.mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "8ae9d509e1df70fff49cca8c1de68d20c6a2828a",
  keyLockingSha: "4e22b1cfa901ae36edbfe8477849c8f07dd6846c",
};

export const release: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.pace, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= ARGS.token and not ARGS.is_in_quorum then\nreturn hold.reply_lost(ARGS.token)\nend\nend\nlocal own = hold.own(ARGS.token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nqueue.leave(lock, hold.id)\nqueue.sweep(lock)\nend\nif ARGS.is_in_quorum and not own then\nif hold.outcome == \"lapsed\" or hold.outcome == \"abandoned\" then\nfor _, lock in ipairs(hold.locks) do\nreceipts.remove(lock, hold.id)\nend\nhold.outcome = nil\nend\nhold.finish(\"ended\")\nend\nreturn hold.release(own, ARGS.token)\n"],
  sha: "60eeca5ed9b94823f95ab0acf398fd5502a67f53",
  keyLockingSha: "8feec54fdc8a42febdb5be98406ded3df6acf010",
};

export const restore: Script<{ id: string; token: number; mode: string; label: string; since: number; expiry: number }> = {
  args: ["id","token","mode","label","since","expiry"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),mode=ARGV[3],label=ARGV[4],since=tonumber(ARGV[5]),expiry=tonumber(ARGV[6])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nif hold.own(ARGS.token) then\nreturn \"restored\"\nend\nlocal outcome = hold.outcome or \"lapsed\"\nif ARGS.expiry <= clock.now or (outcome ~= \"lapsed\" and outcome ~= \"abandoned\") then\nreturn \"refused\"\nend\nfor _, lock in ipairs(hold.locks) do\nholders.drop_hold(lock, \"#\" .. hold.id)\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token and holder.ids:sub(1, 1) == \"#\" then\nlock.reentered = holder\nelseif holder.mode ~= \"r\" or ARGS.mode ~= \"r\" then\nreturn \"refused\"\nend\nend\nend\nfor _, lock in ipairs(hold.locks) do\nlocal holder = lock.reentered\nif not holder then\nholder = {\ntoken = ARGS.token,\nmode = ARGS.mode,\npermits = 0,\nlimit = 0,\nsince = ARGS.since,\nids = \"\",\nlabel = ARGS.label,\nnames = hold.names_together(),\n}\nlock.holders[#lock.holders + 1] = holder\nend\nholder.ids, holder.expiry = holder.ids .. \"#\" .. hold.id, math.max(holder.expiry or 0, ARGS.expiry)\nlock.token = math.max(lock.token, ARGS.token)\nqueue.leave(lock, hold.id)\nreceipts.remove(lock, hold.id)\nend\nredis.call(\"DEL\", hold.receipt_key)\nhold.save()\nreturn \"restored\"\n"],
  sha: "cbe0abfdf6f709e2d74677dc2482fc684a989fe3",
  keyLockingSha: "aa13b126dfc257a6faf9dd35a319e5de6b34121c",
};

export const resume: Script<{ id: string; ticketId: string; ticketToken: number; ttlMs: number; loanMs: number }> = {
  args: ["id","ticketId","ticketToken","ttlMs","loanMs"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),loan_ms=tonumber(ARGV[5])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal taker = lent and hold.find(\"#\" .. lent.taker_id)\nif hold.own() then\nreturn hold.reply_held()\nelseif taker then\nhold.finish(\"abandoned\")\nhold.save()\nreturn text.reply({ \"lent\", taker[1].expiry - clock.now, taker[1].label })\nelseif hold.outcome == \"abandoned\" then\nreturn text.reply({ \"lent\", 1, \"\" })\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ARGS.ticket_id, ARGS.ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ARGS.ttl_ms, parked[1].label)\nif ARGS.loan_ms > 0 then\nloan.save(KEYS[#KEYS], hold.id, parked[1].expiry, ARGS.loan_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "2e424c300ce5bc292a5905ad234b6a38603a424f",
  keyLockingSha: "36951ba976f195d0e2673a4c9d25ae654ed5e5e2",
};
