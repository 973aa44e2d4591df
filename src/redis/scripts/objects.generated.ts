// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script = {
  parts: [include.bloom, include.replay, "return replay.once(function()\nlocal exists, refusal = bloom.check()\nif not exists then\nredis.call(\"SET\", KEYS[2], ARGV[1])\nend\nreturn refusal or bloom.visit(true)\nend)\n"],
  sha: "c5dc8282a6851eb243c62261196842d6f66561b5",
  keyLockingSha: "5f0f71639dd01bee7368dd0f946ea4816623d54f",
};

export const bloomHas: Script = {
  parts: [include.bloom, "local _, refusal = bloom.check()\nreturn refusal or bloom.visit(false)\n"],
  sha: "dcfee477b3ae2a1d5292fdc0766ace565c9ecd1e",
  keyLockingSha: "40c0e928ebc858e9d655f0c69c7d1dc8e6de48cf",
};

export const counterAdd: Script = {
  parts: [include.replay, include.text, "local LARGEST_SAFE_INTEGER = 2 ^ 53 - 1\nreturn replay.once(function()\nlocal sum = tonumber(redis.call(\"GET\", KEYS[1]) or \"0\") + tonumber(ARGV[1])\nif math.abs(sum) > LARGEST_SAFE_INTEGER then\nreturn \"overflow\"\nend\nredis.call(\"SET\", KEYS[1], text.number(sum))\nreturn text.reply({ \"value\", sum })\nend)\n"],
  sha: "64a97b442e4ea45b0b721f2d7441413db54e0be4",
  keyLockingSha: "70d45bd04f3bb126b6d04dfffa34b7fa5d22c261",
};

export const counterGet: Script = {
  parts: [include.text, "return text.reply({ \"value\", redis.call(\"GET\", KEYS[1]) or \"0\" })\n"],
  sha: "963a67ebfccb1840511d47a01b18376e10b86563",
  keyLockingSha: "c2bda9cead3c42ef49a43aa52fd2c22d8217f2ef",
};

export const counterSet: Script = {
  parts: [include.replay, "local value, expected = ARGV[1], ARGV[2]\nreturn replay.once(function()\nif expected ~= \"any\" and (redis.call(\"GET\", KEYS[1]) or \"0\") ~= expected then\nreturn \"differs\"\nend\nredis.call(\"SET\", KEYS[1], value)\nreturn \"set\"\nend)\n"],
  sha: "6301a93aef370153ceb9928591cd8f2523dca0b2",
  keyLockingSha: "294bb5d0331b23f3167416c0e9b52be539f693fd",
};

export const mapDelete: Script = {
  parts: [include.clock, include.text, include.map, include.replay, "return replay.once(function()\nlocal stored = redis.call(\"HGET\", map.values, ARGV[1])\nif stored then\nmap.remove({ ARGV[1] })\nmap.fit_life()\nend\nreturn map.live_value(stored) and \"deleted\" or \"absent\"\nend)\n"],
  sha: "fe3e08259ab35f22abd2e1f23bb7a37677346564",
  keyLockingSha: "5524883c1135787c9ce61fbcb04ba205867cc396",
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
  sha: "f81ba9a13d1b5cbafb750fb331090a6f43e73111",
  keyLockingSha: "6112fc6139cceac9e70fdca862b020e56359164b",
};

export const mapSize: Script = {
  parts: [include.clock, include.text, include.map, "map.sweep()\nreturn text.reply({ \"size\", redis.call(\"ZCOUNT\", map.expiries, text.number(clock.now + 1), \"+inf\") })\n"],
  sha: "7905309651aa09912d13708abec6f7dbaf87dc18",
  keyLockingSha: "e3abc95035c98a0db410db851cf154949107ecda",
};

export const rateAcquire: Script = {
  parts: [include.clock, include.replay, include.text, "local log, limit, per, permits = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])\nlocal WRAP = 1e15\nlocal function grant_at(rank)\nlocal found = redis.call(\"ZRANGE\", log, text.number(rank), text.number(rank), \"WITHSCORES\")\nif found[1] then\nlocal before, after = found[1]:match(\"^(%d+) (%d+)$\")\nreturn { before = tonumber(before), after = tonumber(after), at = tonumber(found[2]) }\nend\nend\nlocal function permits_in(first, last)\nreturn (last.after - first.before) % WRAP\nend\nlocal function freeing(oldest, needed)\nif permits_in(oldest, oldest) >= needed then\nreturn oldest\nend\nlocal low, high, found = 1, needed - 1, nil\nwhile low <= high do\nlocal middle = math.floor((low + high) / 2)\nlocal grant = grant_at(middle)\nif grant and permits_in(oldest, grant) < needed then\nlow = middle + 1\nelse\nfound, high = grant or found, middle - 1\nend\nend\nreturn found\nend\nreturn replay.once(function()\nredis.call(\"ZREMRANGEBYSCORE\", log, \"-inf\", text.number(clock.micros - per * 1000 - 1))\nlocal oldest = grant_at(0)\nlocal newest = oldest and grant_at(-1) or { after = 0, at = 0 }\nlocal left = limit - (oldest and permits_in(oldest, newest) or 0)\nif permits > left then\nlocal room_in = (freeing(oldest, permits - left).at - clock.micros) / 1000 + per\nreturn text.reply({ \"refused\", math.max(0, left), math.floor(room_in) + 1 })\nend\nlocal at = math.max(clock.micros, newest.at + 1)\nredis.call(\"ZADD\", log, text.number(at), text.join({ newest.after, (newest.after + permits) % WRAP }, \" \"))\nredis.call(\"PEXPIRE\", log, text.number(per + (at - clock.micros) / 1000 + 1000))\nreturn text.reply({ \"allowed\", left - permits })\nend)\n"],
  sha: "9df7d43156b2382777a7fefe62f9c88fbee3260c",
  keyLockingSha: "83d6b0eb3f68bf17f8a5c24bd23bd24bb2ecbe57",
};

export const topicPublish: Script = {
  parts: [include.clock, include.replay, include.text, include.stream, "return replay.once(function()\nlocal last_id = stream.last_id()\nlocal id = last_id == stream.BEFORE_FIRST and text.number(clock.now) .. \"-1\" or stream.id_after(last_id)\nredis.call(\"XADD\", stream.key, \"MAXLEN\", ARGV[1], id, \"value\", ARGV[2])\nreturn text.reply({ \"published\", id })\nend)\n"],
  sha: "34f752b319a69cbbe9782c245f99fbdf8971224f",
  keyLockingSha: "d345c86790bdad90a447b87315fc9955a5b68e29",
};

export const topicRead: Script = {
  parts: [include.page, include.text, include.stream, "local after, most = ARGV[1], tonumber(ARGV[2])\nif after == \"now\" then\nreturn page.reply(stream.last_id())\nend\nlocal function follows(id)\nif after == stream.BEFORE_FIRST then\nreturn id:match(\"%-1$\")\nend\nreturn after == \"oldest\" or id == stream.id_after(after)\nend\nrepeat\nlocal from = after == \"oldest\" and \"-\" or stream.id_after(after)\nlocal count = math.min(page.READ_AT_ONCE, most - #page.fields)\nlocal messages = redis.call(\"XRANGE\", stream.key, from, \"+\", \"COUNT\", text.number(count))\nfor _, message in ipairs(messages) do\nif page.is_full() then\nbreak\nelseif not follows(message[1]) then\nreturn \"missed\"\nend\nafter = message[1]\npage.add(after, message[2][2])\nend\nuntil #messages < count or #page.fields == most or page.is_full()\nreturn page.reply(after == \"oldest\" and stream.BEFORE_FIRST or after)\n"],
  sha: "ab9963a13dfb3f29aced39ed1bb2b7c78e27c6ad",
  keyLockingSha: "1d8443fae6cf8fb0a0b4c207352a8eda16b32711",
};
