// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: ["local ARGS={settings=ARGV[1],positions=ARGV[2]}\n", include.text, include.bloom, include.replay, "return replay.once(function()\nlocal exists, refusal = bloom.check()\nif not exists then\nredis.call(\"SET\", KEYS[2], ARGS.settings)\nend\nreturn refusal or bloom.visit(true)\nend)\n"],
  sha: "fc4b55747a35774876bc88a00217a4d658d7b332",
  keyLockingSha: "6ecf963654832053203fc1b67c02339e6accebd1",
};

export const bloomHas: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: ["local ARGS={settings=ARGV[1],positions=ARGV[2]}\n", include.text, include.bloom, "local _, refusal = bloom.check()\nreturn refusal or bloom.visit(false)\n"],
  sha: "67318ead11c56e167d60b1dd8d699b198e636dc8",
  keyLockingSha: "40e49a26fe2a0b7da5ecf66e6de79349c94e0a58",
};

export const counterAdd: Script<{ delta: number }> = {
  args: ["delta"],
  parts: ["local ARGS={delta=tonumber(ARGV[1])}\n", include.replay, include.text, "local LARGEST_SAFE_INTEGER = 2 ^ 53 - 1\nreturn replay.once(function()\nlocal sum = tonumber(redis.call(\"GET\", KEYS[1]) or \"0\") + ARGS.delta\nif math.abs(sum) > LARGEST_SAFE_INTEGER then\nreturn \"overflow\"\nend\nredis.call(\"SET\", KEYS[1], text.number(sum))\nreturn text.reply({ \"value\", sum })\nend)\n"],
  sha: "c555ea94c65ed1b0b7524e45c0b755c2d51817a5",
  keyLockingSha: "f4834c79c5a21d651bd946c334568044e65de676",
};

export const counterGet: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.text, "return text.reply({ \"value\", redis.call(\"GET\", KEYS[1]) or \"0\" })\n"],
  sha: "5d7a8ea5d7865fae3183a8ebfad1c5b8634326e9",
  keyLockingSha: "0d2992987c4f882716307e6f592498d8c3673291",
};

export const counterSet: Script<{ value: string; expected: string }> = {
  args: ["value","expected"],
  parts: ["local ARGS={value=ARGV[1],expected=ARGV[2]}\n", include.replay, "return replay.once(function()\nif ARGS.expected ~= \"any\" and (redis.call(\"GET\", KEYS[1]) or \"0\") ~= ARGS.expected then\nreturn \"differs\"\nend\nredis.call(\"SET\", KEYS[1], ARGS.value)\nreturn \"set\"\nend)\n"],
  sha: "834452f3af95653a6ac0bb583bcd6c31609574ab",
  keyLockingSha: "067b57ae1a08688c4a9c399b6f6ba946d9f5cc6c",
};

export const inventoryCancel: Script<{ stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["stamp","insists","id","stock"],
  parts: ["local ARGS={stamp=tonumber(ARGV[1]),insists=ARGV[2]==\"1\",id=ARGV[3],stock=tonumber(ARGV[4])}\n", include.replay, include.text, include.sales, include.clock, include.stamp, include.order, include.reservations, "return order.change(function(_, sale)\nif sale then\nreturn sales.reply(sale)\nend\nlocal held = reservations.find(ARGS.id)\nreturn \"cancelled\", held and function()\nreservations.remove({ held })\nend\nend)\n"],
  sha: "44a4004b04716519a1043b1734da581584bffd0f",
  keyLockingSha: "e8c27ad74f1626f56546acb11660b4dcca3c56d2",
};

export const inventoryClear: Script<{ stamp: number; insists: boolean }> = {
  args: ["stamp","insists"],
  parts: ["local ARGS={stamp=tonumber(ARGV[1]),insists=ARGV[2]==\"1\"}\n", include.replay, include.text, include.sales, include.clock, include.stamp, "local reservations_key, cleared_key = KEYS[2], KEYS[3]\nreturn replay.once(function(cleared)\nlocal latest = math.max(tonumber(cleared or \"0\"), sales.read().changed)\nif not (stamp.is_recent and stamp.follows(latest)) then\nreturn stamp.late(latest)\nend\nredis.call(\"UNLINK\", sales.key, reservations_key)\nstamp.note(cleared_key, latest)\nreturn \"cleared\"\nend, cleared_key)\n"],
  sha: "00c8eb3fe2612fa11e4a6c7ce65fc07d193af8c3",
  keyLockingSha: "87ebee7c8844b60d44204abeb45f173601f3ede2",
};

export const inventoryConfirm: Script<{ stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["stamp","insists","id","stock"],
  parts: ["local ARGS={stamp=tonumber(ARGV[1]),insists=ARGV[2]==\"1\",id=ARGV[3],stock=tonumber(ARGV[4])}\n", include.replay, include.text, include.sales, include.clock, include.stamp, include.order, include.reservations, "return order.change(function(totals, sale)\nif sale then\nreturn sales.reply(sale)\nend\nlocal held = reservations.find(ARGS.id)\nif not (held and held.is_live) then\nreturn \"expired\"\nend\nreturn sales.reply({ status = \"confirmed\", units = held.units }),\nfunction()\nsales.confirm(totals, held)\nreservations.remove({ held })\nend\nend)\n"],
  sha: "e78b665f95090d5fba1e868a064295c60670fbfc",
  keyLockingSha: "b215438691d06dc0db2369f6b621afc0dfd952da",
};

export const inventoryPeek: Script<{ stock: number; stamp: number }> = {
  args: ["stock","stamp"],
  parts: ["local ARGS={stock=tonumber(ARGV[1]),stamp=tonumber(ARGV[2])}\n", include.clock, include.text, include.reservations, include.sales, "local totals = sales.read()\nif ARGS.stock >= 0 and totals.stock >= 0 and ARGS.stock ~= totals.stock and ARGS.stamp >= totals.changed then\nlocal changed = math.max(totals.changed, math.min(ARGS.stamp, clock.micros))\nredis.pcall(\"HSET\", sales.key, \"stock\", text.number(ARGS.stock), \"changed\", text.number(changed))\nend\nreturn text.reply({\n\"levels\",\ntotals.stock,\nreservations.live_units(reservations.ALL, totals.bits),\ntotals.sold,\n})\n"],
  sha: "fef1b2f52c716b5b3c92c1becbc7f04e80d882ae",
  keyLockingSha: "24ddce83d9de9997909e9b720feb6835a0a87336",
};

export const inventoryRefund: Script<{ stamp: number; insists: boolean; id: string; stock: number }> = {
  args: ["stamp","insists","id","stock"],
  parts: ["local ARGS={stamp=tonumber(ARGV[1]),insists=ARGV[2]==\"1\",id=ARGV[3],stock=tonumber(ARGV[4])}\n", include.replay, include.text, include.sales, include.clock, include.stamp, include.order, "return order.change(function(totals, sale)\nif not sale then\nreturn \"not-sold\"\nend\nreturn \"refunded\", sale.status == \"confirmed\" and function()\nsales.refund(totals, sale)\nend\nend)\n"],
  sha: "ec3fd907795fc5d728310ddcad27dddb1e247d29",
  keyLockingSha: "8ccae0154a2dee238faf864c07ff1a223c6d8e5a",
};

export const inventoryReserve: Script<{ stamp: number; insists: boolean; id: string; stock: number; units: number; owner: string; perOwner: number; ttlMs: number }> = {
  args: ["stamp","insists","id","stock","units","owner","perOwner","ttlMs"],
  parts: ["local ARGS={stamp=tonumber(ARGV[1]),insists=ARGV[2]==\"1\",id=ARGV[3],stock=tonumber(ARGV[4]),units=tonumber(ARGV[5]),owner=ARGV[6],per_owner=tonumber(ARGV[7]),ttl_ms=tonumber(ARGV[8])}\n", include.clock, include.replay, include.text, include.sales, include.stamp, include.order, include.reservations, "local MOST_ENTRIES = 500000\nlocal LEAST_RENEWAL_MS = 1000\nlocal wanted = { id = ARGS.id, units = ARGS.units, owner = ARGS.owner, expiry = clock.now + ARGS.ttl_ms }\nlocal function reserved(held)\nreturn text.reply({ \"reserved\", held.units, held.expiry })\nend\nlocal function renew(held, is_overtaken)\nif held.units ~= wanted.units or held.owner ~= wanted.owner then\nreturn \"mismatch\"\nend\nlocal moved_ms = math.abs(wanted.expiry - held.expiry)\nif moved_ms == 0 or (is_overtaken and moved_ms < LEAST_RENEWAL_MS) then\nreturn reserved(held)\nend\nreturn reserved(wanted), function()\nreservations.add(wanted)\nreservations.remove({ held })\nend\nend\nlocal function is_over_limit(totals)\nif ARGS.per_owner == 0 then\nreturn false\nend\nlocal owned = sales.sold_to(ARGS.owner) + reservations.live_units(ARGS.owner, totals.bits)\nreturn ARGS.units > ARGS.per_owner - owned\nend\nlocal function has_room(totals, expired)\nlocal growth = #reservations.members_of({ wanted }) - #reservations.members_of(expired)\nreturn totals.sales + redis.call(\"ZCARD\", reservations.key) + growth <= MOST_ENTRIES\nend\nlocal function reserve(totals, lapsed)\nif ARGS.units > ARGS.stock - totals.sold - reservations.live_units(reservations.ALL, totals.bits) then\nreturn \"sold-out\"\nend\nif is_over_limit(totals) then\nreturn \"over-limit\"\nend\nlocal expired = reservations.some_expired()\nif not has_room(totals, expired) then\nreturn \"full\"\nend\nexpired[#expired + 1] = lapsed\nreturn reserved(wanted),\nfunction()\nlocal bits = reservations.bits_in(ARGS.units)\nif bits > totals.bits then\nsales.write({ bits = bits, stock = ARGS.stock })\nend\nreservations.add(wanted)\nreservations.remove(expired)\nend\nend\nlocal reply = order.change(function(totals, sale, is_overtaken)\nif sale then\nreturn sales.reply(sale)\nend\nlocal held = reservations.find(ARGS.id)\nif held and held.is_live then\nreturn renew(held, is_overtaken)\nend\nreturn reserve(totals, held)\nend)\nreturn text.reply({ reply, clock.now })\n"],
  sha: "817956baa383d4f853deeabfcf0dc9707a44b9bc",
  keyLockingSha: "f154151c8c84c4ebd9107d75e753341f906d5b2d",
};

export const latchCountDown: Script<{ count: number; keepMs: number; id: string }> = {
  args: ["count","keepMs","id"],
  parts: ["local ARGS={count=tonumber(ARGV[1]),keep_ms=tonumber(ARGV[2]),id=ARGV[3]}\n", include.text, include.latch, "return latch.use(ARGS.id, function(left, left_by_id)\nif left > 0 and not left_by_id then\nleft = left - 1\nleft_by_id = text.number(left)\nredis.call(\"HSET\", KEYS[1], \"count\", text.number(ARGS.count), \"left\", left_by_id, ARGS.id, left_by_id)\nend\nreturn left_by_id == \"0\" and \"last\" or text.reply({ \"counted\", left })\nend)\n"],
  sha: "d172b392ab7dd5e3b952e83bc2c397d667dc2b7b",
  keyLockingSha: "3133e20297d9675edbaad737c5049195b136a0f1",
};

export const latchPoll: Script<{ count: number; keepMs: number }> = {
  args: ["count","keepMs"],
  parts: ["local ARGS={count=tonumber(ARGV[1]),keep_ms=tonumber(ARGV[2])}\n", include.text, include.latch, "return latch.use(\"left\", function(left)\nreturn text.reply({ \"left\", left })\nend)\n"],
  sha: "48131dc4a0ae4de3d2f262cdc104c6d0d96ea519",
  keyLockingSha: "399a227f51c01d582c5f6bbabc65e190c88c161f",
};

export const mapDelete: Script<{ field: string }> = {
  args: ["field"],
  parts: ["local ARGS={field=ARGV[1]}\n", include.clock, include.text, include.map, include.replay, "return replay.once(function()\nlocal stored = redis.call(\"HGET\", map.values, ARGS.field)\nif stored then\nmap.remove({ ARGS.field })\nmap.fit_life()\nend\nreturn map.live_value(stored) and \"deleted\" or \"absent\"\nend)\n"],
  sha: "b83a57499975120cd5637af6855ed0843ba1ee27",
  keyLockingSha: "ec3dda7e640d9946268e40004cf365fc970be845",
};

export const mapEntries: Script<{ after: string }> = {
  args: ["after"],
  parts: ["local ARGS={after=ARGV[1]}\n", include.clock, include.text, include.map, include.page, "local MOST_ENTRIES = 50\nlocal MOST_BATCHES = 5\nlocal function find_live()\nlocal found, after = {}, ARGS.after\nfor batch = 0, MOST_BATCHES do\nlocal count = batch == 0 and MOST_ENTRIES + 1 or map.BATCH\nlocal from = after == \"\" and \"-\" or \"(\" .. after\nlocal fields = redis.call(\"ZRANGEBYLEX\", map.order, from, \"+\", \"LIMIT\", \"0\", text.number(count))\nlocal live, dead = map.sort_out(fields)\nmap.remove(dead)\nfor _, field in ipairs(live) do\nif #found == MOST_ENTRIES then\nreturn found, found[#found]\nend\nfound[#found + 1] = field\nend\nif #fields < count then\nreturn found, \"\"\nend\nafter = fields[#fields]\nend\nreturn found, after\nend\nlocal function count_fitting(fields)\nlocal sizes, total = map.sizes(fields)\nlocal count, bytes, notes = 0, 0, {}\nwhile count < #fields and bytes < page.FULL_BYTES do\ncount = count + 1\nlocal field, size = fields[count], sizes[count]\nif not size then\nsize = map.size_of(field, redis.call(\"HSTRLEN\", map.values, field))\ntotal = total + size\nnotes[#notes + 1], notes[#notes + 2] = \"#\" .. field, text.number(size)\nend\nbytes = bytes + tonumber(size)\nend\nif #notes > 0 then\nredis.pcall(\"HSET\", map.values, map.TOTAL, text.number(total), unpack(notes))\nend\nreturn count\nend\nlocal fields, mark = find_live()\nif #fields == 0 then\nreturn page.reply(mark)\nend\nlocal count = count_fitting(fields)\nfor index, stored in ipairs(redis.call(\"HMGET\", map.values, unpack(fields, 1, count))) do\nif page.is_full() then\nreturn page.reply(fields[index - 1])\nend\nlocal value = map.live_value(stored)\nif value then\npage.add(fields[index], value)\nend\nend\nreturn page.reply(count < #fields and fields[count] or mark)\n"],
  sha: "ae2df96ec4d3b72ded4a64f1c51b60911667accf",
  keyLockingSha: "2d5c8724198fc936e3b822a444d9aef4f3b38b54",
};

export const mapGet: Script<{ field: string }> = {
  args: ["field"],
  parts: ["local ARGS={field=ARGV[1]}\n", include.clock, include.text, include.map, "local value = map.live_value(redis.call(\"HGET\", map.values, ARGS.field))\nreturn value and \"value\\n\" .. value or \"absent\"\n"],
  sha: "1c23498f9bf101b87a7ea7860b9c691f7a90d775",
  keyLockingSha: "b24808691a3877278e369d4b0b8aca852082295c",
};

export const mapSet: Script<{ field: string; ttlMs: number; value: string }> = {
  args: ["field","ttlMs","value"],
  parts: ["local ARGS={field=ARGV[1],ttl_ms=tonumber(ARGV[2]),value=ARGV[3]}\n", include.clock, include.text, include.map, include.replay, "local MOST_BYTES = 75e6\nlocal MOST_SWEEPS = 26\nlocal function total_with(size)\nlocal sizes, total = map.sizes({ ARGS.field })\nlocal growth = size - tonumber(sizes[1] or \"0\")\nreturn (growth <= 0 or total + growth <= MOST_BYTES) and total + growth\nend\nlocal function forget_removed()\nlocal cursor = redis.call(\"HGET\", map.values, map.CURSOR) or \"0\"\nlocal found = redis.call(\"HSCAN\", map.values, cursor, \"MATCH\", \"#*\", \"COUNT\", text.number(map.BATCH))\nredis.call(\"HSET\", map.values, map.CURSOR, found[1])\nlocal fields = {}\nfor index = 1, math.min(#found[2], 4 * map.BATCH), 2 do\nfields[#fields + 1] = found[2][index]:sub(2)\nend\nlocal _, dead = map.sort_out(fields)\nmap.remove(dead)\nend\nlocal function make_room(size)\nfor _ = 1, MOST_SWEEPS do\nif not map.sweep(map.BATCH) then\nbreak\nend\nlocal total = total_with(size)\nif total then\nreturn total\nend\nend\nforget_removed()\nreturn total_with(size)\nend\nreturn replay.once(function()\nlocal expiry = text.number(ARGS.ttl_ms > 0 and clock.now + ARGS.ttl_ms or map.NEVER)\nlocal stored = expiry .. \" \" .. ARGS.value\nlocal size = map.size_of(ARGS.field, #stored)\nmap.sweep()\nlocal total = total_with(size) or make_room(size)\nif not total then\nreturn \"full\"\nend\nlocal notes = { \"#\" .. ARGS.field, text.number(size), map.TOTAL, text.number(total) }\nredis.call(\"HSET\", map.values, ARGS.field, stored, unpack(notes))\nif redis.call(\"ZADD\", map.expiries, expiry, ARGS.field) == 1 then\nredis.call(\"ZADD\", map.order, \"0\", ARGS.field)\nend\nmap.fit_life()\nreturn \"set\"\nend)\n"],
  sha: "4c4a32f34805334e2a53965fe1fa4a0a57d344eb",
  keyLockingSha: "9b3b88d3f9e28aaeef84f0bc7900ab199071ddc2",
};

export const mapSize: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.clock, include.text, include.map, "map.sweep()\nreturn text.reply({ \"size\", redis.call(\"ZCOUNT\", map.expiries, text.number(clock.now + 1), \"+inf\") })\n"],
  sha: "2ba1a421c6ee192a5595196862f0c53c60f47ed2",
  keyLockingSha: "82424eb03eb25c7f959e7382cbf237838e51d949",
};

export const rateAcquire: Script<{ limit: number; perMs: number; permits: number; keepsRefusal: boolean }> = {
  args: ["limit","perMs","permits","keepsRefusal"],
  parts: ["local ARGS={limit=tonumber(ARGV[1]),per_ms=tonumber(ARGV[2]),permits=tonumber(ARGV[3]),keeps_refusal=ARGV[4]==\"1\"}\n", include.clock, include.replay, include.text, include.window, "local log = KEYS[1]\nreturn replay.once(function()\nlocal left, oldest, newest = window.read()\nif ARGS.permits > left then\nlocal room_in = window.ms_until_free(oldest, ARGS.permits - left)\nreturn text.reply({ \"refused\", math.max(0, left), room_in }), not ARGS.keeps_refusal\nend\nlocal at = math.max(clock.micros, newest.at + 1)\nredis.call(\"ZADD\", log, text.number(at), window.member(newest.after, newest.after + ARGS.permits))\nredis.call(\"PEXPIRE\", log, text.number(ARGS.per_ms + (at - clock.micros) / 1000 + 1000))\nreturn text.reply({ \"allowed\", left - ARGS.permits })\nend)\n"],
  sha: "c21765f9b27ee785f483d4da168da1d1b17c6e19",
  keyLockingSha: "e721380625958e730351516123474fa2b0241ed6",
};

export const ratePeek: Script<{ limit: number; perMs: number }> = {
  args: ["limit","perMs"],
  parts: ["local ARGS={limit=tonumber(ARGV[1]),per_ms=tonumber(ARGV[2])}\n", include.clock, include.text, include.window, "local left, oldest, newest = window.read()\nlocal room_in = left < 1 and window.ms_until_free(oldest, 1 - left) or 0\nreturn text.reply({ \"room\", math.max(0, left), room_in, newest.at, clock.now })\n"],
  sha: "63a4e2e66210f68bd9edf5ad84ba120d51f5e3b6",
  keyLockingSha: "5a16d4648c0528d0090f4fcf53f48c09f5c8ec94",
};

export const rateRefund: Script<{ limit: number; perMs: number; permits: number; upTo: number; askedAt: number; settles: boolean }> = {
  args: ["limit","perMs","permits","upTo","askedAt","settles"],
  parts: ["local ARGS={limit=tonumber(ARGV[1]),per_ms=tonumber(ARGV[2]),permits=tonumber(ARGV[3]),up_to=tonumber(ARGV[4]),asked_at=tonumber(ARGV[5]),settles=ARGV[6]==\"1\"}\n", include.clock, include.replay, include.text, include.window, "local log = KEYS[1]\nlocal MOST_GRANTS = 25000\nlocal function permits_seen(oldest)\nlocal grants = redis.call(\"ZCOUNT\", log, text.number(oldest.at), text.number(ARGS.up_to))\nif grants == 0 then\nreturn 0, true\nend\nlocal furthest = window.grant_at(oldest.rank + math.min(grants, MOST_GRANTS) - 1)\nreturn window.permits_in(oldest, furthest), grants < MOST_GRANTS\nend\nlocal function remove_from(oldest, permits)\nlocal last = window.freeing(oldest, permits)\nlocal kept = window.permits_in(oldest, last) - permits\nif kept == 0 then\nredis.call(\"ZREMRANGEBYSCORE\", log, text.number(oldest.at), text.number(last.at))\nreturn\nend\nredis.call(\"ZREMRANGEBYSCORE\", log, text.number(oldest.at), text.number(last.at - 1))\nredis.call(\"ZADD\", log, text.number(last.at), window.member(last.after - kept, last.after))\nredis.call(\"ZREM\", log, window.member(last.before, last.after))\nend\nreturn replay.once(function()\nlocal left, oldest, newest = window.read()\nlocal is_too_late = clock.now >= ARGS.asked_at + replay.RECEIPT_LIFE_MS\nif not oldest or is_too_late then\nreturn text.reply({ \"refunded\", 0, math.max(0, left) })\nend\nlocal seen, is_all = permits_seen(oldest)\nif seen < ARGS.permits and is_all and newest.at > ARGS.up_to and not ARGS.settles then\nreturn text.reply({ \"moved\", newest.at, clock.now }), true\nend\nlocal refunded = math.min(ARGS.permits, seen)\nif refunded > 0 then\nremove_from(oldest, refunded)\nend\nreturn text.reply({ \"refunded\", refunded, math.max(0, left + refunded) })\nend)\n"],
  sha: "2121d689715e76e39ed2759fe9db924bf79439ab",
  keyLockingSha: "ee0e0a0ad46b754dd0ec8c77ee4d566d1ffb028c",
};

export const rateReset: Script<{ upTo: number }> = {
  args: ["upTo"],
  parts: ["local ARGS={up_to=tonumber(ARGV[1])}\n", include.replay, include.text, "local log = KEYS[1]\nlocal MOST_GRANTS = 25000\nreturn replay.once(function()\nlocal seen = redis.call(\"ZCOUNT\", log, \"-inf\", text.number(ARGS.up_to))\nif seen > 0 then\nredis.call(\"ZREMRANGEBYRANK\", log, \"0\", text.number(math.min(seen, MOST_GRANTS) - 1))\nend\nif seen > MOST_GRANTS then\nreturn \"more\", true\nend\nreturn \"cleared\"\nend)\n"],
  sha: "fc35b9b00caabff2429eff0f58e6b3b8cb54c870",
  keyLockingSha: "89facfbc57506511de796bd918ce743761bdceb9",
};

export const topicPublish: Script<{ retain: string; value: string }> = {
  args: ["retain","value"],
  parts: ["local ARGS={retain=ARGV[1],value=ARGV[2]}\n", include.text, include.ledger, include.replay, include.stream, "local DEFAULT_RETAIN = \"1000\"\nlocal MOST_BYTES = 75e6\nlocal BYTES_AROUND_A_VALUE = 48\nlocal MOST_DROPPED = 25000\nlocal function first_id()\nlocal time = redis.call(\"TIME\")\nreturn text.number(time[1] * 1000 + math.floor(time[2] / 1000)) .. \"-1\"\nend\nlocal function catch_up(book, last)\nlocal run = book.runs[#book.runs]\nif last ~= (run and run.last or 0) then\nbook.first = last - redis.call(\"XLEN\", stream.key) + 1\nbook.runs = run and run.last < last and book.runs or {}\nledger.add(book, last, 0)\nend\nend\nreturn replay.once(function(stored_ledger)\nlocal last_id, last_retain = stream.last()\nlocal retain = ARGS.retain ~= \"0\" and ARGS.retain or last_retain or DEFAULT_RETAIN\nlocal id = last_id == stream.BEFORE_FIRST and first_id() or stream.id_after(last_id)\nlocal began, count = stream.split(id)\nlocal book = ledger.parse(stored_ledger, began)\ncatch_up(book, count - 1)\nledger.add(book, count, #ARGS.value + BYTES_AROUND_A_VALUE)\nlocal first = math.max(book.first, count - tonumber(retain) + 1, ledger.first_within(book, MOST_BYTES))\nbook.first = math.min(first, book.first + MOST_DROPPED)\nlocal kept = text.number(count - book.first + 1)\nredis.call(\"XADD\", stream.key, \"MAXLEN\", kept, id, \"value\", ARGS.value, \"retain\", retain)\nledger.save(book)\nreturn text.reply({ \"published\", id })\nend, ledger.key)\n"],
  sha: "4fff83c823af54370c43af4d41586015dd24e892",
  keyLockingSha: "71dacbc860cdce453ac68914498869422965e72c",
};

export const topicRead: Script<{ after: string; most: number }> = {
  args: ["after","most"],
  parts: ["local ARGS={after=ARGV[1],most=tonumber(ARGV[2])}\n", include.text, include.ledger, include.page, include.stream, "local FIRST_BATCH = 3\nlocal MOST_OF_UNKNOWN_SIZE = 50\nlocal after, largest, book = ARGS.after, 1, nil\nif after == \"now\" then\nreturn page.reply((stream.last()))\nend\nlocal function follows(id)\nif after == stream.BEFORE_FIRST then\nreturn id:match(\"%-1$\")\nend\nreturn after == \"oldest\" or id == stream.id_after(after)\nend\nlocal function next_batch()\nlocal began, count = stream.split(after)\nbook = book or ledger.parse(redis.call(\"GET\", ledger.key), began)\nlocal run = ledger.run_of(book, count + 1)\nlocal left_in_run = run and run.last - count or math.huge\nif run and run.bytes > 0 then\nreturn left_in_run + (run == book.runs[#book.runs] and 1 or 0)\nend\nlocal room = math.ceil((page.FULL_BYTES - page.bytes) / largest)\nreturn math.min(left_in_run, room, #page.fields, MOST_OF_UNKNOWN_SIZE)\nend\nrepeat\nlocal from = after == \"oldest\" and \"-\" or stream.id_after(after)\nlocal count = math.min(#page.fields == 0 and FIRST_BATCH or next_batch(), ARGS.most - #page.fields)\nlocal messages = redis.call(\"XRANGE\", stream.key, from, \"+\", \"COUNT\", text.number(count))\nfor _, message in ipairs(messages) do\nif page.is_full() then\nbreak\nelseif not follows(message[1]) then\nreturn \"missed\"\nend\nlocal value = stream.field(message, \"value\")\nafter, largest = message[1], math.max(largest, #value)\npage.add(after, value)\nend\nuntil #messages < count or #page.fields == ARGS.most or page.is_full()\nreturn page.reply(after == \"oldest\" and stream.BEFORE_FIRST or after)\n"],
  sha: "d074c7b93b948d3f548badb93f7b064f3020f614",
  keyLockingSha: "bdbc2418e67f3c249db9750d397dd093ab4ec5c9",
};
