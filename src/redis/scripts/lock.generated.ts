// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal was_queued, position = queue.leave(lock, hold.id)\nif was_queued then\nqueue.give_way(lock, position)\nend\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save_even_if_full()\nreturn \"abandoned\"\n"],
  sha: "21c1c091ba04132dc1fe3bea6d9e458c28954aac",
  keyLockingSha: "b2e7ca7f614f5b05980bd51237a2a92a2a51863d",
};

export const acquire: Script<{ id: string; mode: string; permits: number; limit: number; ttlMs: number; label: string; fair: boolean; arrival: number; firstPlaces: number; proposedToken: number; waitMs: number; waitedMs: number; leastSleepMs: number; roundTripMs: number; jitter: number; polls: number; isLast: boolean; ownsId: boolean }> = {
  args: ["id","mode","permits","limit","ttlMs","label","fair","arrival","firstPlaces","proposedToken","waitMs","waitedMs","leastSleepMs","roundTripMs","jitter","polls","isLast","ownsId"],
  parts: ["local ARGS={id=ARGV[1],mode=ARGV[2],permits=tonumber(ARGV[3]),limit=tonumber(ARGV[4]),ttl_ms=tonumber(ARGV[5]),label=ARGV[6],fair=ARGV[7]==\"1\",arrival=tonumber(ARGV[8]),first_places=tonumber(ARGV[9]),proposed_token=tonumber(ARGV[10]),wait_ms=tonumber(ARGV[11]),waited_ms=tonumber(ARGV[12]),least_sleep_ms=tonumber(ARGV[13]),round_trip_ms=tonumber(ARGV[14]),jitter=tonumber(ARGV[15]),polls=tonumber(ARGV[16]),is_last=ARGV[17]==\"1\",owns_id=ARGV[18]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, include.admission, include.alarm, include.pace, include.rhythm, include.schedule, include.turn, "hold.load()\nreturn turn.ask()\n"],
  sha: "8ad0891b56d08726a69d744ee5e673b1f8cdfa57",
  keyLockingSha: "353610a7f7210e3b2921d7c9f46ee237f2f9d764",
};

export const adoptToken: Script<{ id: string; granted: number; chosen: number }> = {
  args: ["id","granted","chosen"],
  parts: ["local ARGS={id=ARGV[1],granted=tonumber(ARGV[2]),chosen=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif not (hold.own(ARGS.granted) or hold.own(ARGS.chosen)) then\nreturn hold.reply_lost()\nend\nhold.adopt(ARGS.chosen)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "dc39f130a6ff91aa65b2f32b5e9063925ffdb125",
  keyLockingSha: "1a9050719a66bbbab4b2ba75ea6b34dd9d014e53",
};

export const downgrade: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "d99ab26307582d0966498a1ff410a8ba4cdfbd49",
  keyLockingSha: "9bd314a459892db02aa222069295a026fff02624",
};

export const extend: Script<{ id: string; token: number; ttlMs: number; maxHoldMs: number }> = {
  args: ["id","token","ttlMs","maxHoldMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),max_hold_ms=tonumber(ARGV[4])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal expiry =\nmath.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held() .. \"\\n\" .. own[1].label\n"],
  sha: "e84f9c498781441b3e974af8653feb39e8b7198e",
  keyLockingSha: "03a9e92b062dfcd306fd980b255ef83b6abc7f23",
};

export const forceRelease: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "local freed = { since = ARGS.token / 1000, ids = \"\", names = \"\" }\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token then\nfreed = holder\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids, \"forced\")\nhold.finish(\"forced\")\nbreak\nend\nend\nend\nif not hold.outcome then\nreturn \"not-held\"\nend\nhold.save_even_if_full()\nreturn text.reply({\n\"forced\",\nmath.max(0, clock.now - freed.since),\nfreed.ids:find(\"!\") and 1 or 0,\nfreed.names,\n})\n"],
  sha: "9904dca800abd839933ff2826d7beca858ba1535",
  keyLockingSha: "e27fd0b18991332ed5ec14c2eba73e3989cad008",
};

export const giveBack: Script<{ id: string; ticketId: string; ticketToken: number }> = {
  args: ["id","ticketId","ticketToken"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal own = hold.own()\nlocal can_park = own and lent and lent.taker_id == hold.id and holders.count_holds(own[1]) == 1\nfor index, lock in ipairs(hold.locks) do\nif can_park then\nlocal holder = own[index]\nholder.ids, holder.token, holder.expiry = \"!\" .. ARGS.ticket_id, ARGS.ticket_token, lent.ticket_expiry\nelse\nholders.drop_hold(lock, \"#\" .. hold.id)\nend\nend\nhold.finish(own and \"released\" or \"lapsed\")\nhold.save_even_if_full()\nreturn hold.reply_released(own)\n"],
  sha: "1d83a96d8bd73b2e2f0d29e1ad055fb563224cd1",
  keyLockingSha: "15a70410bd2f07015883ea8d5f6329c0b50d01fd",
};

export const handOff: Script<{ id: string; token: number; ttlMs: number; isInQuorum: boolean }> = {
  args: ["id","token","ttlMs","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),is_in_quorum=ARGV[4]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.find(\"!\" .. hold.id, ARGS.token) then\nreturn \"handed-off\"\nend\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ARGS.ttl_ms\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "d230e5cb3343398ada838e5bc95d388c341c1acb",
  keyLockingSha: "3b74c9ed248fe8791040422d72746a9242e748ca",
};

export const inspect: Script<{ withMarks: boolean }> = {
  args: ["withMarks"],
  parts: ["local ARGS={with_marks=ARGV[1]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.note, include.queue, include.record, "local CHUNK = 1000\nlocal fields = { \"locks\" }\nlocal function describe(lock)\nlocal is_claim = not lock.key:find(\":lock:{\", 1, true)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nis_claim and note.label_of(lock, holder) or holder.label,\nholder.ids:sub(1, 1) == \"!\" and 1 or 0,\nholder.names or \"\",\n})\nend\nif ARGS.with_marks then\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = holder.ids:sub(2, 13)\nend\nfor mark in lock.queue:gmatch(\"#(............)\") do\nfields[#fields + 1] = mark\nend\nend\nend\nfor first = 1, #KEYS, CHUNK do\nlocal last = math.min(first + CHUNK - 1, #KEYS)\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS, first, last))) do\ndescribe(record.parse(KEYS[first + index - 1], stored))\nend\nend\nreturn text.reply(fields)\n"],
  sha: "8e7b327258bda9cb185a0a4b77780c31d8a7359f",
  keyLockingSha: "a22fcfde2a4c8a72df6e993da4d8352c084e636b",
};

export const reenter: Script<{ id: string; outerId: string; token: number; ttlMs: number; mode: string }> = {
  args: ["id","outerId","token","ttlMs","mode"],
  parts: ["local ARGS={id=ARGV[1],outer_id=ARGV[2],token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),mode=ARGV[5]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.own(ARGS.token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. ARGS.outer_id, ARGS.token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)\nreturn hold.reply_lost(ARGS.token)\nelseif ARGS.mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "23666cb48c0675d8951c76fd564df0bb4d6b94f9",
  keyLockingSha: "32d3ecf35bff7d2054297b76a835091df499d58e",
};

export const release: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.pace, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= ARGS.token and not ARGS.is_in_quorum then\nreturn hold.reply_lost(ARGS.token)\nend\nend\nlocal own = hold.own(ARGS.token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nqueue.leave(lock, hold.id)\nqueue.sweep(lock)\nend\nif ARGS.is_in_quorum and not own and (hold.outcome == \"lapsed\" or hold.outcome == \"abandoned\") then\nfor _, lock in ipairs(hold.locks) do\nreceipts.remove(lock, hold.id)\nend\nhold.outcome = nil\nend\nhold.finish(own and \"released\" or ARGS.is_in_quorum and \"ended\" or \"lapsed\")\nhold.save_even_if_full()\nreturn hold.reply_released(own, ARGS.token)\n"],
  sha: "f46f28f4c32d04646e830b089398a3dbec507833",
  keyLockingSha: "564286dd783d3bcccf41fff63a86922b97c80513",
};

export const restore: Script<{ id: string; token: number; mode: string; label: string; since: number; expiry: number }> = {
  args: ["id","token","mode","label","since","expiry"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),mode=ARGV[3],label=ARGV[4],since=tonumber(ARGV[5]),expiry=tonumber(ARGV[6])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nif hold.own(ARGS.token) then\nreturn \"restored\"\nend\nlocal outcome = hold.outcome or \"lapsed\"\nif ARGS.expiry <= clock.now or (outcome ~= \"lapsed\" and outcome ~= \"abandoned\") then\nreturn \"refused\"\nend\nfor _, lock in ipairs(hold.locks) do\nholders.drop_hold(lock, \"#\" .. hold.id)\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token and holder.ids:sub(1, 1) == \"#\" then\nlock.reentered = holder\nelseif holder.mode ~= \"r\" or ARGS.mode ~= \"r\" then\nreturn \"refused\"\nend\nend\nend\nfor _, lock in ipairs(hold.locks) do\nlocal holder = lock.reentered\nif not holder then\nholder = {\ntoken = ARGS.token,\nmode = ARGS.mode,\npermits = 0,\nlimit = 0,\nsince = ARGS.since,\nids = \"\",\nlabel = ARGS.label,\nnames = hold.names_together(),\n}\nlock.holders[#lock.holders + 1] = holder\nend\nholder.ids, holder.expiry = holder.ids .. \"#\" .. hold.id, math.max(holder.expiry or 0, ARGS.expiry)\nlock.token = math.max(lock.token, ARGS.token)\nqueue.leave(lock, hold.id)\nreceipts.remove(lock, hold.id)\nend\nredis.call(\"DEL\", hold.receipt_key)\nhold.save()\nreturn \"restored\"\n"],
  sha: "52ab975d4981127289e5e5c50a10cf838fadfd0c",
  keyLockingSha: "87c2b55149abcf33d205c07cf776b6578a8a03b4",
};

export const resume: Script<{ id: string; ticketId: string; ticketToken: number; ttlMs: number; loanMs: number }> = {
  args: ["id","ticketId","ticketToken","ttlMs","loanMs"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),loan_ms=tonumber(ARGV[5])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal taker = lent and hold.find(\"#\" .. lent.taker_id)\nif hold.own() then\nreturn hold.reply_held()\nelseif taker then\nhold.finish(\"abandoned\")\nhold.save()\nreturn text.reply({ \"lent\", taker[1].expiry - clock.now, taker[1].label })\nelseif hold.outcome == \"abandoned\" then\nreturn text.reply({ \"lent\", 1, \"\" })\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ARGS.ticket_id, ARGS.ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ARGS.ttl_ms, parked[1].label)\nif ARGS.loan_ms > 0 then\nloan.save(KEYS[#KEYS], hold.id, parked[1].expiry, ARGS.loan_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "5914bdaef3355250231c4c78b2ac61ecb3d72d4b",
  keyLockingSha: "626ab68696b81002c7534873d3351414318c85b4",
};
