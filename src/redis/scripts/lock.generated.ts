// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const abandon: Script<{ id: string }> = {
  args: ["id"],
  parts: ["local ARGS={id=ARGV[1]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal was_queued, position = queue.leave(lock, hold.id)\nif was_queued then\nqueue.give_way(lock, position)\nend\nholders.drop_hold(lock, \"#\" .. hold.id)\nholders.drop_hold(lock, \"!\" .. hold.id)\nend\nhold.finish(\"abandoned\")\nhold.save_even_if_full()\nreturn \"abandoned\"\n"],
  sha: "f00ac731d04c0bc815261f24f5917515d73617e1",
  keyLockingSha: "9c7a5a635bd607b21f1c72c70d526580907a9c20",
};

export const acquire: Script<{ id: string; mode: string; permits: number; limit: number; ttlMs: number; label: string; fair: boolean; arrival: number; firstPlaces: number; proposedToken: number; waitMs: number; waitedMs: number; leastSleepMs: number; roundTripMs: number; jitter: number; polls: number; isLast: boolean; ownsId: boolean }> = {
  args: ["id","mode","permits","limit","ttlMs","label","fair","arrival","firstPlaces","proposedToken","waitMs","waitedMs","leastSleepMs","roundTripMs","jitter","polls","isLast","ownsId"],
  parts: ["local ARGS={id=ARGV[1],mode=ARGV[2],permits=tonumber(ARGV[3]),limit=tonumber(ARGV[4]),ttl_ms=tonumber(ARGV[5]),label=ARGV[6],fair=ARGV[7]==\"1\",arrival=tonumber(ARGV[8]),first_places=tonumber(ARGV[9]),proposed_token=tonumber(ARGV[10]),wait_ms=tonumber(ARGV[11]),waited_ms=tonumber(ARGV[12]),least_sleep_ms=tonumber(ARGV[13]),round_trip_ms=tonumber(ARGV[14]),jitter=tonumber(ARGV[15]),polls=tonumber(ARGV[16]),is_last=ARGV[17]==\"1\",owns_id=ARGV[18]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, include.admission, include.pace, include.rhythm, include.schedule, include.turn, "hold.load()\nreturn turn.ask()\n"],
  sha: "0da363b809a7bcdb389e79b7292195a0ed7137c0",
  keyLockingSha: "8ffc161e6d69a8d2d350aa29a01c47bd052748a2",
};

export const adoptToken: Script<{ id: string; granted: number; chosen: number }> = {
  args: ["id","granted","chosen"],
  parts: ["local ARGS={id=ARGV[1],granted=tonumber(ARGV[2]),chosen=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif not (hold.own(ARGS.granted) or hold.own(ARGS.chosen)) then\nreturn hold.reply_lost()\nend\nhold.adopt(ARGS.chosen)\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "94b246561619cd945e4ffa16421223e33ca35ff1",
  keyLockingSha: "22655bc28b67710aa33374583fde60d2a4408a7e",
};

export const downgrade: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode == \"w\" then\nif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.mode = \"r\"\nend\nhold.save()\nend\nreturn hold.reply_held()\n"],
  sha: "ae75bad8e747ef28a91685b17da433fdd0b3f68f",
  keyLockingSha: "667753a7cc10d7b7ac0effce8c14cb533da6a215",
};

export const extend: Script<{ id: string; token: number; ttlMs: number; maxHoldMs: number }> = {
  args: ["id","token","ttlMs","maxHoldMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),max_hold_ms=tonumber(ARGV[4])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nlocal own = hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal expiry =\nmath.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)\nif expiry > own[1].expiry then\nfor _, holder in ipairs(own) do\nholder.expiry = expiry\nend\nhold.save()\nend\nreturn hold.reply_held() .. \"\\n\" .. own[1].label\n"],
  sha: "94c88731fd85437e36f812c1b03bad64bc2f95c0",
  keyLockingSha: "399e42688c7d404065ee54226218cf182b3ceb0b",
};

export const forceRelease: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "local freed = { since = ARGS.token / 1000, ids = \"\", names = \"\" }\nhold.load()\nfor _, lock in ipairs(hold.locks) do\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token then\nfreed = holder\nholders.remove(lock, holder)\nreceipts.add(lock, holder.ids, \"forced\")\nhold.finish(\"forced\")\nbreak\nend\nend\nend\nif not hold.outcome then\nreturn \"not-held\"\nend\nhold.save_even_if_full()\nreturn text.reply({\n\"forced\",\nmath.max(0, clock.now - freed.since),\nfreed.ids:find(\"!\") and 1 or 0,\nfreed.names,\n})\n"],
  sha: "269fe7e48a2dabec66bf3da3cffc7de8e42339bb",
  keyLockingSha: "d0c8db84c48b2ea4809fe5b3d7730fffd4ec9820",
};

export const giveBack: Script<{ id: string; ticketId: string; ticketToken: number }> = {
  args: ["id","ticketId","ticketToken"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal own = hold.own()\nlocal can_park = own and lent and lent.taker_id == hold.id and holders.count_holds(own[1]) == 1\nfor index, lock in ipairs(hold.locks) do\nif can_park then\nlocal holder = own[index]\nholder.ids, holder.token, holder.expiry = \"!\" .. ARGS.ticket_id, ARGS.ticket_token, lent.ticket_expiry\nelse\nholders.drop_hold(lock, \"#\" .. hold.id)\nend\nend\nhold.finish(own and \"released\" or \"lapsed\")\nhold.save_even_if_full()\nreturn hold.reply_released(own)\n"],
  sha: "51f3e0c5672c4383fbcfebbf39529a45d36e4810",
  keyLockingSha: "64da3be667d884e9b6c71097f6de0779dcbc796a",
};

export const handOff: Script<{ id: string; token: number; ttlMs: number; isInQuorum: boolean }> = {
  args: ["id","token","ttlMs","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),ttl_ms=tonumber(ARGV[3]),is_in_quorum=ARGV[4]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.find(\"!\" .. hold.id, ARGS.token) then\nreturn \"handed-off\"\nend\nlocal own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)\nif not own then\nreturn hold.reply_lost(ARGS.token)\nelseif holders.count_holds(own[1]) > 1 then\nreturn \"shared\"\nend\nfor _, holder in ipairs(own) do\nholder.ids, holder.expiry = \"!\" .. hold.id, clock.now + ARGS.ttl_ms\nend\nhold.finish(\"handed-off\")\nhold.save()\nreturn \"handed-off\"\n"],
  sha: "6a353594710c15f297cd776fa41b8dbf1dfc954b",
  keyLockingSha: "8e3b9cd5e79d1fdecdbc060de259a4e57e83fa9f",
};

export const inspect: Script<{ isOfClaims: boolean }> = {
  args: ["isOfClaims"],
  parts: ["local ARGS={is_of_claims=ARGV[1]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.note, include.queue, include.record, "local CHUNK = 1000\nlocal fields = { \"locks\" }\nlocal function describe(lock)\nqueue.sweep(lock)\nfields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })\nfor _, holder in ipairs(lock.holders) do\nfields[#fields + 1] = text.reply({\nholder.token,\nholder.mode,\nholder.permits,\nholder.limit,\nholders.count_holds(holder),\nclock.now - holder.since,\nholder.expiry - clock.now,\nARGS.is_of_claims and note.label_of(lock, holder) or holder.label,\nholder.ids:sub(1, 1) == \"!\" and 1 or 0,\nholder.names or \"\",\n})\nend\nend\nfor first = 1, #KEYS, CHUNK do\nlocal last = math.min(first + CHUNK - 1, #KEYS)\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS, first, last))) do\ndescribe(record.parse(KEYS[first + index - 1], stored))\nend\nend\nreturn text.reply(fields)\n"],
  sha: "2adf77a3f83222a0603f0b50274b59cf9cb30161",
  keyLockingSha: "e9e7267cf78811c40d28c5685b45b6ae0ef692b2",
};

export const reenter: Script<{ id: string; outerId: string; token: number; ttlMs: number; mode: string }> = {
  args: ["id","outerId","token","ttlMs","mode"],
  parts: ["local ARGS={id=ARGV[1],outer_id=ARGV[2],token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),mode=ARGV[5]}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load()\nif hold.own(ARGS.token) then\nreturn hold.reply_held()\nend\nlocal outer = hold.find(\"#\" .. ARGS.outer_id, ARGS.token)\nif hold.outcome or not outer then\nhold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)\nreturn hold.reply_lost(ARGS.token)\nelseif ARGS.mode == \"w\" and outer[1].mode ~= \"w\" then\nreturn \"upgrade\"\nelseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then\nreturn \"full\"\nend\nfor _, holder in ipairs(outer) do\nholder.ids = holder.ids .. \"#\" .. hold.id\nholder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "ce708e20c0f89b2b076a7d4758515d8a03171149",
  keyLockingSha: "3eda8b12eabf47ea841073d5bb1a33027f9349a9",
};

export const release: Script<{ id: string; token: number; isInQuorum: boolean }> = {
  args: ["id","token","isInQuorum"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),is_in_quorum=ARGV[3]==\"1\"}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.pace, include.queue, "hold.load()\nfor _, lock in ipairs(hold.locks) do\nlocal holder = holders.find(lock, \"#\" .. hold.id)\nif holder and holder.token ~= ARGS.token and not ARGS.is_in_quorum then\nreturn hold.reply_lost(ARGS.token)\nend\nend\nlocal own = hold.own(ARGS.token)\nfor _, lock in ipairs(hold.locks) do\nlocal ended = holders.drop_hold(lock, \"#\" .. hold.id)\nif ended and own then\npace.learn(lock, clock.now - ended.since)\nend\nqueue.leave(lock, hold.id)\nqueue.sweep(lock)\nend\nif ARGS.is_in_quorum and not own and (hold.outcome == \"lapsed\" or hold.outcome == \"abandoned\") then\nfor _, lock in ipairs(hold.locks) do\nreceipts.remove(lock, hold.id)\nend\nhold.outcome = nil\nend\nhold.finish(own and \"released\" or ARGS.is_in_quorum and \"ended\" or \"lapsed\")\nhold.save_even_if_full()\nreturn hold.reply_released(own, ARGS.token)\n"],
  sha: "0ec96e950ffb7e300dc6fea201eb31d8a18e27cb",
  keyLockingSha: "6f64d77e18c1bd8d86f77fc4379e5ae8a27523e8",
};

export const restore: Script<{ id: string; token: number; mode: string; label: string; since: number; expiry: number }> = {
  args: ["id","token","mode","label","since","expiry"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),mode=ARGV[3],label=ARGV[4],since=tonumber(ARGV[5]),expiry=tonumber(ARGV[6])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.queue, "hold.load()\nif hold.own(ARGS.token) then\nreturn \"restored\"\nend\nlocal outcome = hold.outcome or \"lapsed\"\nif ARGS.expiry <= clock.now or (outcome ~= \"lapsed\" and outcome ~= \"abandoned\") then\nreturn \"refused\"\nend\nfor _, lock in ipairs(hold.locks) do\nholders.drop_hold(lock, \"#\" .. hold.id)\nfor _, holder in ipairs(holders.all(lock)) do\nif holder.token == ARGS.token and holder.ids:sub(1, 1) == \"#\" then\nlock.reentered = holder\nelseif holder.mode ~= \"r\" or ARGS.mode ~= \"r\" then\nreturn \"refused\"\nend\nend\nend\nfor _, lock in ipairs(hold.locks) do\nlocal holder = lock.reentered\nif not holder then\nholder = {\ntoken = ARGS.token,\nmode = ARGS.mode,\npermits = 0,\nlimit = 0,\nsince = ARGS.since,\nids = \"\",\nlabel = ARGS.label,\nnames = hold.names_together(),\n}\nlock.holders[#lock.holders + 1] = holder\nend\nholder.ids, holder.expiry = holder.ids .. \"#\" .. hold.id, math.max(holder.expiry or 0, ARGS.expiry)\nlock.token = math.max(lock.token, ARGS.token)\nqueue.leave(lock, hold.id)\nreceipts.remove(lock, hold.id)\nend\nredis.call(\"DEL\", hold.receipt_key)\nhold.save()\nreturn \"restored\"\n"],
  sha: "a0aba92535605ca700f14a4c8f0815e2f8762736",
  keyLockingSha: "23c9a56884ab92d75d33852f05733d5ee080ebb3",
};

export const resume: Script<{ id: string; ticketId: string; ticketToken: number; ttlMs: number; loanMs: number }> = {
  args: ["id","ticketId","ticketToken","ttlMs","loanMs"],
  parts: ["local ARGS={id=ARGV[1],ticket_id=ARGV[2],ticket_token=tonumber(ARGV[3]),ttl_ms=tonumber(ARGV[4]),loan_ms=tonumber(ARGV[5])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, include.loan, "local lent = loan.parse(hold.load(1))\nlocal taker = lent and hold.find(\"#\" .. lent.taker_id)\nif hold.own() then\nreturn hold.reply_held()\nelseif taker then\nhold.finish(\"abandoned\")\nhold.save()\nreturn text.reply({ \"lent\", taker[1].expiry - clock.now, taker[1].label })\nelseif hold.outcome == \"abandoned\" then\nreturn text.reply({ \"lent\", 1, \"\" })\nelseif hold.outcome then\nreturn hold.reply_lost()\nend\nlocal parked = hold.find(\"!\" .. ARGS.ticket_id, ARGS.ticket_token)\nif not parked then\nreturn text.reply({ \"lost\", \"spent\" })\nend\nfor index, lock in ipairs(hold.locks) do\nholders.remove(lock, parked[index])\nend\nhold.grant(parked[1], ARGS.ttl_ms, parked[1].label)\nif ARGS.loan_ms > 0 then\nloan.save(KEYS[#KEYS], hold.id, parked[1].expiry, ARGS.loan_ms)\nend\nhold.save()\nreturn hold.reply_held()\n"],
  sha: "1600a50470659b7c2b227eb12c681cc3cdc9d145",
  keyLockingSha: "11c7d7aba6fd53b3998a8df1f491bcc34e6b5d39",
};
