// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script<{ settings: string; positions: string; resendMs: number }> = {
  args: ["settings","positions","resendMs"],
  parts: ["local ARGS={settings=ARGV[1],positions=ARGV[2],resend_ms=tonumber(ARGV[3])}\n", include.allowance, include.text, include.bloom, include.replay, "return allowance.fit((function()\nreturn replay.once(function()\nlocal exists, refusal = bloom.check()\nif not exists then\nredis.call(\"SET\", KEYS[2], ARGS.settings)\nend\nreturn refusal or bloom.visit(true)\nend)\nend)())\n"],
  sha: "03c4d4e0ba02ca3ce7e3d898c4b5b4e915b6fc85",
  keyLockingSha: "d10800f7e4a575478c0005452dfb01920d3042f3",
};

export const bloomHas: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: ["local ARGS={settings=ARGV[1],positions=ARGV[2]}\n", include.allowance, include.text, include.bloom, "return allowance.fit((function()\nlocal _, refusal = bloom.check()\nreturn refusal or bloom.visit(false)\nend)())\n"],
  sha: "5106bc7c8c6d7c9cebc0f86884aa9e31aadc2eaa",
  keyLockingSha: "4c01f44e4998676038d2a9adb2585c40c990083d",
};

export const counterAdd: Script<{ resendMs: number; delta: number }> = {
  args: ["resendMs","delta"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),delta=tonumber(ARGV[2])}\n", include.allowance, include.replay, include.text, "return allowance.fit((function()\nlocal LARGEST_SAFE_INTEGER = 2 ^ 53 - 1\nreturn replay.once(function()\nlocal sum = tonumber(redis.call(\"GET\", KEYS[1]) or \"0\") + ARGS.delta\nif math.abs(sum) > LARGEST_SAFE_INTEGER then\nreturn \"overflow\"\nend\nredis.call(\"SET\", KEYS[1], text.number(sum))\nreturn text.reply({ \"value\", sum })\nend)\nend)())\n"],
  sha: "cfbd0f70f84dcaef2b03317fb37a10cedd21e262",
  keyLockingSha: "8450377fbace178005b150a6c6bb05de501b798e",
};

export const counterGet: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.allowance, include.text, "return allowance.fit((function()\nreturn text.reply({ \"value\", redis.call(\"GET\", KEYS[1]) or \"0\" })\nend)())\n"],
  sha: "da8b9b5ef85d0f1bd1283a744b099dd82500a258",
  keyLockingSha: "687f27a461778e436a55c9a7f3186c3ba021ea3f",
};

export const counterSet: Script<{ resendMs: number; value: string; expected: string }> = {
  args: ["resendMs","value","expected"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),value=ARGV[2],expected=ARGV[3]}\n", include.allowance, include.replay, "return allowance.fit((function()\nreturn replay.once(function()\nif ARGS.expected ~= \"any\" and (redis.call(\"GET\", KEYS[1]) or \"0\") ~= ARGS.expected then\nreturn \"differs\"\nend\nredis.call(\"SET\", KEYS[1], ARGS.value)\nreturn \"set\"\nend)\nend)())\n"],
  sha: "ea7fda1eaa766b1cf84e1550a0f87cd36f66c76f",
  keyLockingSha: "5b5fc591015fa5ae82e2c53b3336404356b024e1",
};

export const inventoryCancel: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),stamp=tonumber(ARGV[2]),insists=ARGV[3]==\"1\",id=ARGV[4],stock=tonumber(ARGV[5])}\n", include.allowance, include.replay, include.text, include.sales, include.clock, include.stamp, include.order, include.reservations, "return allowance.fit((function()\nreturn order.change(function(_, sale)\nif sale then\nreturn sales.reply(sale)\nend\nlocal held = reservations.find(ARGS.id)\nreturn \"cancelled\", held and function()\nreservations.remove({ held })\nend\nend)\nend)())\n"],
  sha: "905b0806933d6f5ed5d6ea14b2801d528a3083a9",
  keyLockingSha: "80026ef68967adeae333adbdc64fa39acc91c697",
};

export const inventoryClear: Script<{ resendMs: number; stamp: number; insists: boolean }> = {
  args: ["resendMs","stamp","insists"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),stamp=tonumber(ARGV[2]),insists=ARGV[3]==\"1\"}\n", include.allowance, include.replay, include.text, include.sales, include.clock, include.stamp, "return allowance.fit((function()\nlocal reservations_key, cleared_key = KEYS[2], KEYS[3]\nreturn replay.once(function(cleared)\nlocal latest = math.max(tonumber(cleared or \"0\"), sales.read().changed)\nif not (stamp.is_recent and stamp.follows(latest)) then\nreturn stamp.late(latest)\nend\nredis.call(\"UNLINK\", sales.key, reservations_key)\nstamp.note(cleared_key, latest)\nreturn \"cleared\"\nend, cleared_key)\nend)())\n"],
  sha: "37d50dc57fb4b930cbac3602910759fe59fd0a02",
  keyLockingSha: "cc3c27e74eb87c4097347f963374bcb3988d9cf9",
};

export const inventoryConfirm: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),stamp=tonumber(ARGV[2]),insists=ARGV[3]==\"1\",id=ARGV[4],stock=tonumber(ARGV[5])}\n", include.allowance, include.replay, include.text, include.sales, include.clock, include.stamp, include.order, include.reservations, "return allowance.fit((function()\nreturn order.change(function(totals, sale)\nif sale then\nreturn sales.reply(sale)\nend\nlocal held = reservations.find(ARGS.id)\nif not (held and held.is_live) then\nreturn \"expired\"\nend\nreturn sales.reply({ status = \"confirmed\", units = held.units }),\nfunction()\nsales.confirm(totals, held)\nreservations.remove({ held })\nend\nend)\nend)())\n"],
  sha: "00086e48f37c98c9c6813da3305a321b9d5c9057",
  keyLockingSha: "cd1632df898b03cbf943e53f3fb5a31ccb056582",
};

export const inventoryPeek: Script<{ stock: number; stamp: number }> = {
  args: ["stock","stamp"],
  parts: ["local ARGS={stock=tonumber(ARGV[1]),stamp=tonumber(ARGV[2])}\n", include.allowance, include.clock, include.text, include.reservations, include.sales, "return allowance.fit((function()\nlocal totals = sales.read()\nif ARGS.stock >= 0 and totals.stock >= 0 and ARGS.stock ~= totals.stock and ARGS.stamp >= totals.changed then\nlocal changed = math.max(totals.changed, math.min(ARGS.stamp, clock.micros))\nredis.pcall(\"HSET\", sales.key, \"stock\", text.number(ARGS.stock), \"changed\", text.number(changed))\nend\nreturn text.reply({\n\"levels\",\ntotals.stock,\nreservations.live_units(reservations.ALL, totals.bits),\ntotals.sold,\n})\nend)())\n"],
  sha: "415fd3d3a7920019fd63dc5a2761758159ae7ef6",
  keyLockingSha: "8a9d753b36cf4e292ad5b97d94399af67df0bb55",
};

export const inventoryRefund: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["resendMs","stamp","insists","id","stock"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),stamp=tonumber(ARGV[2]),insists=ARGV[3]==\"1\",id=ARGV[4],stock=tonumber(ARGV[5])}\n", include.allowance, include.replay, include.text, include.sales, include.clock, include.stamp, include.order, "return allowance.fit((function()\nreturn order.change(function(totals, sale)\nif not sale then\nreturn \"not-sold\"\nend\nreturn \"refunded\", sale.status == \"confirmed\" and function()\nsales.refund(totals, sale)\nend\nend)\nend)())\n"],
  sha: "db93783d98f81a9db464988b07b59e19d1270154",
  keyLockingSha: "50105e6877712a3e94f59e30011b20afdcd0f4d9",
};

export const inventoryReserve: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; stock: number; units: number; owner: string; perOwner: number; ttlMs: number }> = {
  args: ["resendMs","stamp","insists","id","stock","units","owner","perOwner","ttlMs"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),stamp=tonumber(ARGV[2]),insists=ARGV[3]==\"1\",id=ARGV[4],stock=tonumber(ARGV[5]),units=tonumber(ARGV[6]),owner=ARGV[7],per_owner=tonumber(ARGV[8]),ttl_ms=tonumber(ARGV[9])}\n", include.allowance, include.clock, include.replay, include.text, include.sales, include.stamp, include.order, include.reservations, "return allowance.fit((function()\nlocal MOST_ENTRIES = 500000\nlocal LEAST_RENEWAL_MS = 1000\nlocal wanted = { id = ARGS.id, units = ARGS.units, owner = ARGS.owner, expiry = clock.now + ARGS.ttl_ms }\nlocal function reserved(held)\nreturn text.reply({ \"reserved\", held.units, held.expiry })\nend\nlocal function renew(held, is_overtaken)\nif held.units ~= wanted.units or held.owner ~= wanted.owner then\nreturn \"mismatch\"\nend\nlocal moved_ms = math.abs(wanted.expiry - held.expiry)\nif moved_ms == 0 or (is_overtaken and moved_ms < LEAST_RENEWAL_MS) then\nreturn reserved(held)\nend\nreturn reserved(wanted), function()\nreservations.add(wanted)\nreservations.remove({ held })\nend\nend\nlocal function is_over_limit(totals)\nif ARGS.per_owner == 0 then\nreturn false\nend\nlocal owned = sales.sold_to(ARGS.owner) + reservations.live_units(ARGS.owner, totals.bits)\nreturn ARGS.units > ARGS.per_owner - owned\nend\nlocal function has_room(totals, expired)\nlocal growth = #reservations.members_of({ wanted }) - #reservations.members_of(expired)\nreturn totals.sales + redis.call(\"ZCARD\", reservations.key) + growth <= MOST_ENTRIES\nend\nlocal function reserve(totals, lapsed)\nif ARGS.units > ARGS.stock - totals.sold - reservations.live_units(reservations.ALL, totals.bits) then\nreturn \"sold-out\"\nend\nif is_over_limit(totals) then\nreturn \"over-limit\"\nend\nlocal expired = reservations.some_expired()\nif not has_room(totals, expired) then\nreturn \"full\"\nend\nexpired[#expired + 1] = lapsed\nreturn reserved(wanted),\nfunction()\nlocal bits = reservations.bits_in(ARGS.units)\nif bits > totals.bits then\nsales.write({ bits = bits, stock = ARGS.stock })\nend\nreservations.add(wanted)\nreservations.remove(expired)\nend\nend\nlocal reply = order.change(function(totals, sale, is_overtaken)\nif sale then\nreturn sales.reply(sale)\nend\nlocal held = reservations.find(ARGS.id)\nif held and held.is_live then\nreturn renew(held, is_overtaken)\nend\nreturn reserve(totals, held)\nend)\nreturn text.reply({ reply, clock.now })\nend)())\n"],
  sha: "30e7f6ce62c876d5bc3c211724fe63ba9131bde9",
  keyLockingSha: "459e6e5fb9cede717e069c3733eae2f3532f236d",
};

export const latchCountDown: Script<{ count: number; keepMs: number; id: string }> = {
  args: ["count","keepMs","id"],
  parts: ["local ARGS={count=tonumber(ARGV[1]),keep_ms=tonumber(ARGV[2]),id=ARGV[3]}\n", include.allowance, include.text, include.latch, "return allowance.fit((function()\nreturn latch.use(ARGS.id, function(left, left_by_id)\nif left > 0 and not left_by_id then\nleft = left - 1\nleft_by_id = text.number(left)\nredis.call(\"HSET\", KEYS[1], \"count\", text.number(ARGS.count), \"left\", left_by_id, ARGS.id, left_by_id)\nend\nreturn left_by_id == \"0\" and \"last\" or text.reply({ \"counted\", left })\nend)\nend)())\n"],
  sha: "737cc630f5cc980b5a503bff52c2af9e1593ea7e",
  keyLockingSha: "9798f8fab99d059f95c466778411adaad3f27f1c",
};

export const latchPoll: Script<{ count: number; keepMs: number }> = {
  args: ["count","keepMs"],
  parts: ["local ARGS={count=tonumber(ARGV[1]),keep_ms=tonumber(ARGV[2])}\n", include.allowance, include.text, include.latch, "return allowance.fit((function()\nreturn latch.use(\"left\", function(left)\nreturn text.reply({ \"left\", left })\nend)\nend)())\n"],
  sha: "d4a75a49a55f8713cc414799d271e11101b8ff4c",
  keyLockingSha: "eb92e9a6862331b623c8576e544ab940a5004d2b",
};

export const mapDelete: Script<{ resendMs: number; field: string }> = {
  args: ["resendMs","field"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),field=ARGV[2]}\n", include.allowance, include.clock, include.text, include.map, include.replay, "return allowance.fit((function()\nreturn replay.once(function()\nlocal stored = redis.call(\"HGET\", map.values, ARGS.field)\nif stored then\nmap.remove({ ARGS.field })\nmap.fit_life()\nend\nreturn map.live_value(stored) and \"deleted\" or \"absent\"\nend)\nend)())\n"],
  sha: "19cc06fe7c03b326351590d44e9c54764454467f",
  keyLockingSha: "aa81d20f7fb1fa6da0b201fdd8918e9a684bdc57",
};

export const mapEntries: Script<{ after: string }> = {
  args: ["after"],
  parts: ["local ARGS={after=ARGV[1]}\n", include.allowance, include.clock, include.text, include.map, include.page, "return allowance.fit((function()\nlocal MOST_ENTRIES = 50\nlocal MOST_BATCHES = 5\nlocal function find_live()\nlocal found, after = {}, ARGS.after\nfor batch = 0, MOST_BATCHES do\nlocal count = batch == 0 and MOST_ENTRIES + 1 or map.BATCH\nlocal from = after == \"\" and \"-\" or \"(\" .. after\nlocal fields = redis.call(\"ZRANGEBYLEX\", map.order, from, \"+\", \"LIMIT\", \"0\", text.number(count))\nlocal live, dead = map.sort_out(fields)\nmap.remove(dead)\nfor _, field in ipairs(live) do\nif #found == MOST_ENTRIES then\nreturn found, found[#found]\nend\nfound[#found + 1] = field\nend\nif #fields < count then\nreturn found, \"\"\nend\nafter = fields[#fields]\nend\nreturn found, after\nend\nlocal function count_fitting(fields)\nlocal sizes, total = map.sizes(fields)\nlocal count, bytes, notes = 0, 0, {}\nwhile count < #fields and bytes < page.FULL_BYTES do\ncount = count + 1\nlocal field, size = fields[count], sizes[count]\nif not size then\nsize = map.size_of(field, redis.call(\"HSTRLEN\", map.values, field))\ntotal = total + size\nnotes[#notes + 1], notes[#notes + 2] = \"#\" .. field, text.number(size)\nend\nbytes = bytes + tonumber(size)\nend\nif #notes > 0 then\nredis.pcall(\"HSET\", map.values, map.TOTAL, text.number(total), unpack(notes))\nend\nreturn count\nend\nlocal fields, mark = find_live()\nif #fields == 0 then\nreturn page.reply(mark)\nend\nlocal count = count_fitting(fields)\nfor index, stored in ipairs(redis.call(\"HMGET\", map.values, unpack(fields, 1, count))) do\nif page.is_full() then\nreturn page.reply(fields[index - 1])\nend\nlocal value = map.live_value(stored)\nif value then\npage.add(fields[index], value)\nend\nend\nreturn page.reply(count < #fields and fields[count] or mark)\nend)())\n"],
  sha: "bf32aa044df52be3dd82c56e01abdceca1d6798a",
  keyLockingSha: "79822d4cd8b164069533a30b803f0daf3c167b93",
};

export const mapGet: Script<{ field: string }> = {
  args: ["field"],
  parts: ["local ARGS={field=ARGV[1]}\n", include.allowance, include.clock, include.text, include.map, "return allowance.fit((function()\nlocal value = map.live_value(redis.call(\"HGET\", map.values, ARGS.field))\nreturn value and \"value\\n\" .. value or \"absent\"\nend)())\n"],
  sha: "dd4bfcc9aa06df03070421533be42c181ea4f237",
  keyLockingSha: "8647fc8e5e09376db3a5885f71966cffb34a8532",
};

export const mapSet: Script<{ resendMs: number; field: string; ttlMs: number; value: string }> = {
  args: ["resendMs","field","ttlMs","value"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),field=ARGV[2],ttl_ms=tonumber(ARGV[3]),value=ARGV[4]}\n", include.allowance, include.clock, include.text, include.map, include.replay, "return allowance.fit((function()\nlocal MOST_BYTES = 75e6\nlocal MOST_SWEEPS = 26\nlocal function total_with(size)\nlocal sizes, total = map.sizes({ ARGS.field })\nlocal growth = size - tonumber(sizes[1] or \"0\")\nreturn (growth <= 0 or total + growth <= MOST_BYTES) and total + growth\nend\nlocal function forget_removed()\nlocal cursor = redis.call(\"HGET\", map.values, map.CURSOR) or \"0\"\nlocal found = redis.call(\"HSCAN\", map.values, cursor, \"MATCH\", \"#*\", \"COUNT\", text.number(map.BATCH))\nredis.call(\"HSET\", map.values, map.CURSOR, found[1])\nlocal fields = {}\nfor index = 1, math.min(#found[2], 4 * map.BATCH), 2 do\nfields[#fields + 1] = found[2][index]:sub(2)\nend\nlocal _, dead = map.sort_out(fields)\nmap.remove(dead)\nend\nlocal function make_room(size)\nfor _ = 1, MOST_SWEEPS do\nif not map.sweep(map.BATCH) then\nbreak\nend\nlocal total = total_with(size)\nif total then\nreturn total\nend\nend\nforget_removed()\nreturn total_with(size)\nend\nreturn replay.once(function()\nlocal expiry = text.number(ARGS.ttl_ms > 0 and clock.now + ARGS.ttl_ms or map.NEVER)\nlocal stored = expiry .. \" \" .. ARGS.value\nlocal size = map.size_of(ARGS.field, #stored)\nmap.sweep()\nlocal total = total_with(size) or make_room(size)\nif not total then\nreturn \"full\"\nend\nlocal notes = { \"#\" .. ARGS.field, text.number(size), map.TOTAL, text.number(total) }\nredis.call(\"HSET\", map.values, ARGS.field, stored, unpack(notes))\nif redis.call(\"ZADD\", map.expiries, expiry, ARGS.field) == 1 then\nredis.call(\"ZADD\", map.order, \"0\", ARGS.field)\nend\nmap.fit_life()\nreturn \"set\"\nend)\nend)())\n"],
  sha: "3363932fadff053f8c63d3a812b90843935bd41c",
  keyLockingSha: "bc9eaa5f9a97b5f11570729b138a384f226de5b3",
};

export const mapSize: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.allowance, include.clock, include.text, include.map, "return allowance.fit((function()\nmap.sweep()\nreturn text.reply({ \"size\", redis.call(\"ZCOUNT\", map.expiries, text.number(clock.now + 1), \"+inf\") })\nend)())\n"],
  sha: "bcad807bd8d1f98539cbae09f9b5ec92cda84f2d",
  keyLockingSha: "bdd6fb46fb34dcc8381e0f62fb62483c98be1dd2",
};

export const rateAcquire: Script<{ resendMs: number; limit: number; perMs: number; permits: number; keepsRefusal: boolean }> = {
  args: ["resendMs","limit","perMs","permits","keepsRefusal"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),limit=tonumber(ARGV[2]),per_ms=tonumber(ARGV[3]),permits=tonumber(ARGV[4]),keeps_refusal=ARGV[5]==\"1\"}\n", include.allowance, include.clock, include.replay, include.text, include.window, "return allowance.fit((function()\nlocal log = KEYS[1]\nreturn replay.once(function()\nlocal left, oldest, newest = window.read()\nif ARGS.permits > left then\nlocal room_in = window.ms_until_free(oldest, ARGS.permits - left)\nreturn text.reply({ \"refused\", math.max(0, left), room_in }), not ARGS.keeps_refusal\nend\nlocal at = math.max(clock.micros, newest.at + 1)\nredis.call(\"ZADD\", log, text.number(at), window.member(newest.after, newest.after + ARGS.permits))\nredis.call(\"PEXPIRE\", log, text.number(ARGS.per_ms + (at - clock.micros) / 1000 + 1000))\nreturn text.reply({ \"allowed\", left - ARGS.permits })\nend)\nend)())\n"],
  sha: "920b94883fa08c9ebcf60687184c75eaf60d6cf0",
  keyLockingSha: "e43f4c414d26e8acab91077f8143ef8bd099da65",
};

export const ratePeek: Script<{ limit: number; perMs: number }> = {
  args: ["limit","perMs"],
  parts: ["local ARGS={limit=tonumber(ARGV[1]),per_ms=tonumber(ARGV[2])}\n", include.allowance, include.clock, include.text, include.window, "return allowance.fit((function()\nlocal left, oldest, newest = window.read()\nlocal room_in = left < 1 and window.ms_until_free(oldest, 1 - left) or 0\nreturn text.reply({ \"room\", math.max(0, left), room_in, newest.at, clock.now })\nend)())\n"],
  sha: "e490030bd151ce73a2c004ef872828e48841dc09",
  keyLockingSha: "fd07f9265353df52228b02793850f8fa22200a35",
};

export const rateRefund: Script<{ resendMs: number; limit: number; perMs: number; permits: number; upTo: number; askedAt: number; settles: boolean }> = {
  args: ["resendMs","limit","perMs","permits","upTo","askedAt","settles"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),limit=tonumber(ARGV[2]),per_ms=tonumber(ARGV[3]),permits=tonumber(ARGV[4]),up_to=tonumber(ARGV[5]),asked_at=tonumber(ARGV[6]),settles=ARGV[7]==\"1\"}\n", include.allowance, include.clock, include.replay, include.text, include.window, "return allowance.fit((function()\nlocal log = KEYS[1]\nlocal MOST_GRANTS = 25000\nlocal function permits_seen(oldest)\nlocal grants = redis.call(\"ZCOUNT\", log, text.number(oldest.at), text.number(ARGS.up_to))\nif grants == 0 then\nreturn 0, true\nend\nlocal furthest = window.grant_at(oldest.rank + math.min(grants, MOST_GRANTS) - 1)\nreturn window.permits_in(oldest, furthest), grants < MOST_GRANTS\nend\nlocal function remove_from(oldest, permits)\nlocal last = window.freeing(oldest, permits)\nlocal kept = window.permits_in(oldest, last) - permits\nif kept == 0 then\nredis.call(\"ZREMRANGEBYSCORE\", log, text.number(oldest.at), text.number(last.at))\nreturn\nend\nredis.call(\"ZREMRANGEBYSCORE\", log, text.number(oldest.at), text.number(last.at - 1))\nredis.call(\"ZADD\", log, text.number(last.at), window.member(last.after - kept, last.after))\nredis.call(\"ZREM\", log, window.member(last.before, last.after))\nend\nreturn replay.once(function()\nlocal left, oldest, newest = window.read()\nlocal is_too_late = clock.now >= ARGS.asked_at + replay.RECEIPT_LIFE_MS\nif not oldest or is_too_late then\nreturn text.reply({ \"refunded\", 0, math.max(0, left) })\nend\nlocal seen, is_all = permits_seen(oldest)\nif seen < ARGS.permits and is_all and newest.at > ARGS.up_to and not ARGS.settles then\nreturn text.reply({ \"moved\", newest.at, clock.now }), true\nend\nlocal refunded = math.min(ARGS.permits, seen)\nif refunded > 0 then\nremove_from(oldest, refunded)\nend\nreturn text.reply({ \"refunded\", refunded, math.max(0, left + refunded) })\nend)\nend)())\n"],
  sha: "bccf2299a09d91428930ec048651c42922b81324",
  keyLockingSha: "2df8688c5f10bf45afce6c8b35416a5ad6588f60",
};

export const rateReset: Script<{ resendMs: number; upTo: number }> = {
  args: ["resendMs","upTo"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),up_to=tonumber(ARGV[2])}\n", include.allowance, include.replay, include.text, "return allowance.fit((function()\nlocal log = KEYS[1]\nlocal MOST_GRANTS = 25000\nreturn replay.once(function()\nlocal seen = redis.call(\"ZCOUNT\", log, \"-inf\", text.number(ARGS.up_to))\nif seen > 0 then\nredis.call(\"ZREMRANGEBYRANK\", log, \"0\", text.number(math.min(seen, MOST_GRANTS) - 1))\nend\nif seen > MOST_GRANTS then\nreturn \"more\", true\nend\nreturn \"cleared\"\nend)\nend)())\n"],
  sha: "5d00da41f90b1642d69b9fccfc2a8e9ec718c7a3",
  keyLockingSha: "874815aea8a91409dc91d5398b0e61e29d3ba56c",
};

export const topicPublish: Script<{ resendMs: number; retain: string; value: string }> = {
  args: ["resendMs","retain","value"],
  parts: ["local ARGS={resend_ms=tonumber(ARGV[1]),retain=ARGV[2],value=ARGV[3]}\n", include.allowance, include.text, include.ledger, include.replay, include.stream, "return allowance.fit((function()\nlocal DEFAULT_RETAIN = \"1000\"\nlocal MOST_BYTES = 75e6\nlocal BYTES_AROUND_A_VALUE = 48\nlocal MOST_DROPPED = 25000\nlocal function first_id()\nlocal time = redis.call(\"TIME\")\nreturn text.number(time[1] * 1000 + math.floor(time[2] / 1000)) .. \"-1\"\nend\nlocal function catch_up(book, last)\nlocal run = book.runs[#book.runs]\nif last ~= (run and run.last or 0) then\nbook.first = last - redis.call(\"XLEN\", stream.key) + 1\nbook.runs = run and run.last < last and book.runs or {}\nledger.add(book, last, 0)\nend\nend\nreturn replay.once(function(stored_ledger)\nlocal last_id, last_retain = stream.last()\nlocal retain = ARGS.retain ~= \"0\" and ARGS.retain or last_retain or DEFAULT_RETAIN\nlocal id = last_id == stream.BEFORE_FIRST and first_id() or stream.id_after(last_id)\nlocal began, count = stream.split(id)\nlocal book = ledger.parse(stored_ledger, began)\ncatch_up(book, count - 1)\nledger.add(book, count, #ARGS.value + BYTES_AROUND_A_VALUE)\nlocal first = math.max(book.first, count - tonumber(retain) + 1, ledger.first_within(book, MOST_BYTES))\nbook.first = math.min(first, book.first + MOST_DROPPED)\nlocal kept = text.number(count - book.first + 1)\nredis.call(\"XADD\", stream.key, \"MAXLEN\", kept, id, \"value\", ARGS.value, \"retain\", retain)\nledger.save(book)\nreturn text.reply({ \"published\", id })\nend, ledger.key)\nend)())\n"],
  sha: "6c78f2d89cddf2a8e40d4a522b95255ffb0bb735",
  keyLockingSha: "d10f15efc1063f2779961427c1f34d965c955056",
};

export const topicRead: Script<{ after: string; most: number }> = {
  args: ["after","most"],
  parts: ["local ARGS={after=ARGV[1],most=tonumber(ARGV[2])}\n", include.allowance, include.text, include.ledger, include.page, include.stream, "return allowance.fit((function()\nlocal FIRST_BATCH = 3\nlocal MOST_OF_UNKNOWN_SIZE = 50\nlocal after, largest, book = ARGS.after, 1, nil\nif after == \"now\" then\nreturn page.reply((stream.last()))\nend\nlocal function follows(id)\nif after == stream.BEFORE_FIRST then\nreturn id:match(\"%-1$\")\nend\nreturn after == \"oldest\" or id == stream.id_after(after)\nend\nlocal function next_batch()\nlocal began, count = stream.split(after)\nbook = book or ledger.parse(redis.call(\"GET\", ledger.key), began)\nlocal run = ledger.run_of(book, count + 1)\nlocal left_in_run = run and run.last - count or math.huge\nif run and run.bytes > 0 then\nreturn left_in_run + (run == book.runs[#book.runs] and 1 or 0)\nend\nlocal room = math.ceil((page.FULL_BYTES - page.bytes) / largest)\nreturn math.min(left_in_run, room, #page.fields, MOST_OF_UNKNOWN_SIZE)\nend\nrepeat\nlocal from = after == \"oldest\" and \"-\" or stream.id_after(after)\nlocal count = math.min(#page.fields == 0 and FIRST_BATCH or next_batch(), ARGS.most - #page.fields)\nlocal messages = redis.call(\"XRANGE\", stream.key, from, \"+\", \"COUNT\", text.number(count))\nfor _, message in ipairs(messages) do\nif page.is_full() then\nbreak\nelseif not follows(message[1]) then\nreturn \"missed\"\nend\nlocal value = stream.field(message, \"value\")\nafter, largest = message[1], math.max(largest, #value)\npage.add(after, value)\nend\nuntil #messages < count or #page.fields == ARGS.most or page.is_full()\nreturn page.reply(after == \"oldest\" and stream.BEFORE_FIRST or after)\nend)())\n"],
  sha: "e5424d6d96f24bdf0bf1dee0eac69f7b7c599dee",
  keyLockingSha: "f64e50fb16b0b243cfa0633917627021cdc958f8",
};
