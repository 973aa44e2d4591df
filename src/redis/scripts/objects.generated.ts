// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script = {
  parts: [include.bloom, include.replay, "return replay.once(function()\nlocal exists, refusal = bloom.check()\nif not exists then\nredis.call(\"SET\", KEYS[2], ARGV[1])\nend\nreturn refusal or bloom.visit(true)\nend)\n"],
  sha: "25900856e8e08e6e3c4cd871f18e1fa427632b5b",
  keyLockingSha: "9a227a0e44095d71ef3e91da654a19232f536060",
};

export const bloomHas: Script = {
  parts: [include.bloom, "local _, refusal = bloom.check()\nreturn refusal or bloom.visit(false)\n"],
  sha: "dcfee477b3ae2a1d5292fdc0766ace565c9ecd1e",
  keyLockingSha: "40c0e928ebc858e9d655f0c69c7d1dc8e6de48cf",
};

export const counterAdd: Script = {
  parts: [include.replay, include.text, "local LARGEST_SAFE_INTEGER = 2 ^ 53 - 1\nreturn replay.once(function()\nlocal sum = tonumber(redis.call(\"GET\", KEYS[1]) or \"0\") + tonumber(ARGV[1])\nif math.abs(sum) > LARGEST_SAFE_INTEGER then\nreturn \"overflow\"\nend\nredis.call(\"SET\", KEYS[1], text.number(sum))\nreturn text.reply({ \"value\", sum })\nend)\n"],
  sha: "47815769814338b61333252ae6b8d2aa233331f9",
  keyLockingSha: "525eab94bfabe84d1e0c5088e04788aac527b231",
};

export const counterGet: Script = {
  parts: [include.text, "return text.reply({ \"value\", redis.call(\"GET\", KEYS[1]) or \"0\" })\n"],
  sha: "963a67ebfccb1840511d47a01b18376e10b86563",
  keyLockingSha: "c2bda9cead3c42ef49a43aa52fd2c22d8217f2ef",
};

export const counterSet: Script = {
  parts: [include.replay, "local value, expected = ARGV[1], ARGV[2]\nreturn replay.once(function()\nif expected ~= \"any\" and (redis.call(\"GET\", KEYS[1]) or \"0\") ~= expected then\nreturn \"differs\"\nend\nredis.call(\"SET\", KEYS[1], value)\nreturn \"set\"\nend)\n"],
  sha: "621932d088c1da17066103035625288c63ebd567",
  keyLockingSha: "21cb85c6713569cab382251ecd24dc1649d0cd5e",
};

export const mapDelete: Script = {
  parts: [include.clock, include.text, include.map, include.replay, "return replay.once(function()\nlocal stored = redis.call(\"HGET\", map.values, ARGV[1])\nif stored then\nmap.remove({ ARGV[1] })\nmap.fit_life()\nend\nreturn map.live_value(stored) and \"deleted\" or \"absent\"\nend)\n"],
  sha: "b04946bfd571655f287b9936c21845055c9c29c4",
  keyLockingSha: "148f4be814a11789a1b6eb8b52ed64ae57836454",
};

export const mapEntries: Script = {
  parts: [include.clock, include.text, include.map, include.page, "map.sweep()\nlocal from = ARGV[1] == \"\" and \"-\" or \"(\" .. ARGV[1]\nlocal fields =\nredis.call(\"ZRANGEBYLEX\", map.order, from, \"+\", \"LIMIT\", \"0\", text.number(page.READ_AT_ONCE + 1))\nlocal values = #fields > 0 and redis.call(\"HMGET\", map.values, unpack(fields))\nfor index, field in ipairs(fields) do\nif index > page.READ_AT_ONCE or page.is_full() then\nreturn page.reply(fields[index - 1])\nend\nlocal value = map.live_value(values[index])\nif value then\npage.add(field, value)\nend\nend\nreturn page.reply(\"\")\n"],
  sha: "17a84e310714f55f27913a8a32ddea47081b8667",
  keyLockingSha: "4f667886c718bff6f6549b34c0b8c97fda4372e4",
};

export const mapGet: Script = {
  parts: [include.clock, include.text, include.map, "local value = map.live_value(redis.call(\"HGET\", map.values, ARGV[1]))\nreturn value and \"value\\n\" .. value or \"absent\"\n"],
  sha: "46e9076ecae751f2fca7b2c838c965fdb2dd1946",
  keyLockingSha: "0c199bf81bcc4d91f09370cfd762cd936ed52f36",
};

export const mapSet: Script = {
  parts: [include.clock, include.text, include.map, include.replay, "local field, ttl, value = ARGV[1], tonumber(ARGV[2]), ARGV[3]\nreturn replay.once(function()\nlocal expiry = text.number(ttl > 0 and clock.now + ttl or map.NEVER)\nmap.sweep()\nredis.call(\"HSET\", map.values, field, expiry .. \" \" .. value)\nredis.call(\"ZADD\", map.expiries, expiry, field)\nredis.call(\"ZADD\", map.order, \"0\", field)\nmap.fit_life()\nreturn \"set\"\nend)\n"],
  sha: "cdaa7d458f4207b3f4b58efe8ae8250a5fe73f07",
  keyLockingSha: "aa8249bd3e913c6205b51e02d21459e3f03aed7f",
};

export const mapSize: Script = {
  parts: [include.clock, include.text, include.map, "map.sweep()\nreturn text.reply({ \"size\", redis.call(\"ZCOUNT\", map.expiries, text.number(clock.now + 1), \"+inf\") })\n"],
  sha: "7905309651aa09912d13708abec6f7dbaf87dc18",
  keyLockingSha: "e3abc95035c98a0db410db851cf154949107ecda",
};

export const rateAcquire: Script = {
  parts: [include.clock, include.replay, include.text, "local log, limit, per, permits = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])\nlocal WRAP = 1e15\nlocal function grant_at(rank)\nlocal found = redis.call(\"ZRANGE\", log, text.number(rank), text.number(rank), \"WITHSCORES\")\nif found[1] then\nlocal before, after = found[1]:match(\"^(%d+) (%d+)$\")\nreturn { before = tonumber(before), after = tonumber(after), at = tonumber(found[2]) }\nend\nend\nlocal function permits_in(first, last)\nreturn (last.after - first.before) % WRAP\nend\nlocal function freeing(oldest, needed)\nif permits_in(oldest, oldest) >= needed then\nreturn oldest\nend\nlocal low, high, found = 1, needed - 1, nil\nwhile low <= high do\nlocal middle = math.floor((low + high) / 2)\nlocal grant = grant_at(middle)\nif grant and permits_in(oldest, grant) < needed then\nlow = middle + 1\nelse\nfound, high = grant or found, middle - 1\nend\nend\nreturn found\nend\nreturn replay.once(function()\nredis.call(\"ZREMRANGEBYSCORE\", log, \"-inf\", text.number(clock.micros - per * 1000 - 1))\nlocal oldest = grant_at(0)\nlocal newest = oldest and grant_at(-1) or { after = 0, at = 0 }\nlocal left = limit - (oldest and permits_in(oldest, newest) or 0)\nif permits > left then\nlocal room_in = (freeing(oldest, permits - left).at - clock.micros) / 1000 + per\nreturn text.reply({ \"refused\", math.max(0, left), math.floor(room_in) + 1 }), true\nend\nlocal at = math.max(clock.micros, newest.at + 1)\nredis.call(\"ZADD\", log, text.number(at), text.join({ newest.after, (newest.after + permits) % WRAP }, \" \"))\nredis.call(\"PEXPIRE\", log, text.number(per + (at - clock.micros) / 1000 + 1000))\nreturn text.reply({ \"allowed\", left - permits })\nend)\n"],
  sha: "e8997590e79e38e4ea5cd78bb0d3df3736f3e606",
  keyLockingSha: "c3e5d0e906feec7bf5e8347b5c138449627c6c13",
};

export const topicPublish: Script = {
  parts: [include.clock, include.replay, include.text, include.stream, "local DEFAULT_RETAIN = \"1000\"\nreturn replay.once(function()\nlocal last_id, last_retain = stream.last()\nlocal retain = ARGV[1] ~= \"0\" and ARGV[1] or last_retain or DEFAULT_RETAIN\nlocal id = last_id == stream.BEFORE_FIRST and text.number(clock.now) .. \"-1\" or stream.id_after(last_id)\nredis.call(\"XADD\", stream.key, \"MAXLEN\", retain, id, \"value\", ARGV[2], \"retain\", retain)\nreturn text.reply({ \"published\", id })\nend)\n"],
  sha: "07382cf13c9a1724a6381cac62645939e679a227",
  keyLockingSha: "d49ef6bed2fd63cf4cfecc1f41eefeaefdf617df",
};

export const topicRead: Script = {
  parts: [include.page, include.text, include.stream, "local after, most = ARGV[1], tonumber(ARGV[2])\nif after == \"now\" then\nreturn page.reply((stream.last()))\nend\nlocal function follows(id)\nif after == stream.BEFORE_FIRST then\nreturn id:match(\"%-1$\")\nend\nreturn after == \"oldest\" or id == stream.id_after(after)\nend\nrepeat\nlocal from = after == \"oldest\" and \"-\" or stream.id_after(after)\nlocal count = math.min(page.READ_AT_ONCE, most - #page.fields)\nlocal messages = redis.call(\"XRANGE\", stream.key, from, \"+\", \"COUNT\", text.number(count))\nfor _, message in ipairs(messages) do\nif page.is_full() then\nbreak\nelseif not follows(message[1]) then\nreturn \"missed\"\nend\nafter = message[1]\npage.add(after, message[2][2])\nend\nuntil #messages < count or #page.fields == most or page.is_full()\nreturn page.reply(after == \"oldest\" and stream.BEFORE_FIRST or after)\n"],
  sha: "51492d972b254c904bd96573326888c16582ee18",
  keyLockingSha: "31930bf33d547b61584913adc99bd35bc65229a1",
};
