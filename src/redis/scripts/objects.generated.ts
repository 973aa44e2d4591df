// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: ["local ARGS={settings=ARGV[1],positions=ARGV[2]}\n", include.bloom, include.replay, "return replay.once(function()\nlocal exists, refusal = bloom.check()\nif not exists then\nredis.call(\"SET\", KEYS[2], ARGS.settings)\nend\nreturn refusal or bloom.visit(true)\nend)\n"],
  sha: "c31b1757aa3de96c6c9bb9a92c6ea5470ddf0ed3",
  keyLockingSha: "0f4dad81a54a4ff3e863c2e528344e6bd671fe71",
};

export const bloomHas: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: ["local ARGS={settings=ARGV[1],positions=ARGV[2]}\n", include.bloom, "local _, refusal = bloom.check()\nreturn refusal or bloom.visit(false)\n"],
  sha: "de3157064d430a6fec99e0ca2f2d91bda4759f5d",
  keyLockingSha: "e3d519322b070368e8d40718def1920bfa7b6e66",
};

export const counterAdd: Script<{ delta: number }> = {
  args: ["delta"],
  parts: ["local ARGS={delta=tonumber(ARGV[1])}\n", include.replay, include.text, "local LARGEST_SAFE_INTEGER = 2 ^ 53 - 1\nreturn replay.once(function()\nlocal sum = tonumber(redis.call(\"GET\", KEYS[1]) or \"0\") + ARGS.delta\nif math.abs(sum) > LARGEST_SAFE_INTEGER then\nreturn \"overflow\"\nend\nredis.call(\"SET\", KEYS[1], text.number(sum))\nreturn text.reply({ \"value\", sum })\nend)\n"],
  sha: "2bd258f5eedbe0a4d7394a1f0081eb87556e4c1a",
  keyLockingSha: "e257f5ad52cad054b15751dd95048e6123126083",
};

export const counterGet: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.text, "return text.reply({ \"value\", redis.call(\"GET\", KEYS[1]) or \"0\" })\n"],
  sha: "963a67ebfccb1840511d47a01b18376e10b86563",
  keyLockingSha: "c2bda9cead3c42ef49a43aa52fd2c22d8217f2ef",
};

export const counterSet: Script<{ value: string; expected: string }> = {
  args: ["value","expected"],
  parts: ["local ARGS={value=ARGV[1],expected=ARGV[2]}\n", include.replay, "return replay.once(function()\nif ARGS.expected ~= \"any\" and (redis.call(\"GET\", KEYS[1]) or \"0\") ~= ARGS.expected then\nreturn \"differs\"\nend\nredis.call(\"SET\", KEYS[1], ARGS.value)\nreturn \"set\"\nend)\n"],
  sha: "88ce63a1906ceca7fbe948f4b9445553e37acd45",
  keyLockingSha: "3f404c98bc48376db7fa2eb516bd24620c97524c",
};

export const mapDelete: Script<{ field: string }> = {
  args: ["field"],
  parts: ["local ARGS={field=ARGV[1]}\n", include.clock, include.text, include.map, include.replay, "return replay.once(function()\nlocal stored = redis.call(\"HGET\", map.values, ARGS.field)\nif stored then\nmap.remove({ ARGS.field })\nmap.fit_life()\nend\nreturn map.live_value(stored) and \"deleted\" or \"absent\"\nend)\n"],
  sha: "0c5e2afdf771775757815b726dece27bc1b09f3f",
  keyLockingSha: "cb927e6675138ea5036aecf3d664b27802fbbcd4",
};

export const mapEntries: Script<{ after: string }> = {
  args: ["after"],
  parts: ["local ARGS={after=ARGV[1]}\n", include.clock, include.text, include.map, include.page, "map.sweep()\nlocal from = ARGS.after == \"\" and \"-\" or \"(\" .. ARGS.after\nlocal fields =\nredis.call(\"ZRANGEBYLEX\", map.order, from, \"+\", \"LIMIT\", \"0\", text.number(page.READ_AT_ONCE + 1))\nlocal values = #fields > 0 and redis.call(\"HMGET\", map.values, unpack(fields))\nfor index, field in ipairs(fields) do\nif index > page.READ_AT_ONCE or page.is_full() then\nreturn page.reply(fields[index - 1])\nend\nlocal value = map.live_value(values[index])\nif value then\npage.add(field, value)\nend\nend\nreturn page.reply(\"\")\n"],
  sha: "5147701ad26c644051f5e6a6d4f25f5798f0f11b",
  keyLockingSha: "00813a51785faafc0745ebd3d71892ee966e0008",
};

export const mapGet: Script<{ field: string }> = {
  args: ["field"],
  parts: ["local ARGS={field=ARGV[1]}\n", include.clock, include.text, include.map, "local value = map.live_value(redis.call(\"HGET\", map.values, ARGS.field))\nreturn value and \"value\\n\" .. value or \"absent\"\n"],
  sha: "fe5454bd1dc330cd89c65c5538a7f21a759426e1",
  keyLockingSha: "6ebbf68d619267cdd8e0880d3a29b1bbe22608f6",
};

export const mapSet: Script<{ field: string; ttlMs: number; value: string }> = {
  args: ["field","ttlMs","value"],
  parts: ["local ARGS={field=ARGV[1],ttl_ms=tonumber(ARGV[2]),value=ARGV[3]}\n", include.clock, include.text, include.map, include.replay, "return replay.once(function()\nlocal expiry = text.number(ARGS.ttl_ms > 0 and clock.now + ARGS.ttl_ms or map.NEVER)\nmap.sweep()\nredis.call(\"HSET\", map.values, ARGS.field, expiry .. \" \" .. ARGS.value)\nredis.call(\"ZADD\", map.expiries, expiry, ARGS.field)\nredis.call(\"ZADD\", map.order, \"0\", ARGS.field)\nmap.fit_life()\nreturn \"set\"\nend)\n"],
  sha: "ad0ad0f3d2ec3a4e5d903c477dd3d5c7ab1f08a7",
  keyLockingSha: "72a9b159d069ea268925ac7bc94b593c8a9d537b",
};

export const mapSize: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.clock, include.text, include.map, "map.sweep()\nreturn text.reply({ \"size\", redis.call(\"ZCOUNT\", map.expiries, text.number(clock.now + 1), \"+inf\") })\n"],
  sha: "7905309651aa09912d13708abec6f7dbaf87dc18",
  keyLockingSha: "e3abc95035c98a0db410db851cf154949107ecda",
};

export const rateAcquire: Script<{ limit: number; perMs: number; permits: number }> = {
  args: ["limit","perMs","permits"],
  parts: ["local ARGS={limit=tonumber(ARGV[1]),per_ms=tonumber(ARGV[2]),permits=tonumber(ARGV[3])}\n", include.clock, include.replay, include.text, "local log = KEYS[1]\nlocal WRAP = 1e15\nlocal function grant_at(rank)\nlocal found = redis.call(\"ZRANGE\", log, text.number(rank), text.number(rank), \"WITHSCORES\")\nif found[1] then\nlocal before, after = found[1]:match(\"^(%d+) (%d+)$\")\nreturn { before = tonumber(before), after = tonumber(after), at = tonumber(found[2]) }\nend\nend\nlocal function permits_in(first, last)\nreturn (last.after - first.before) % WRAP\nend\nlocal function freeing(oldest, needed)\nif permits_in(oldest, oldest) >= needed then\nreturn oldest\nend\nlocal low, high, found = 1, needed - 1, nil\nwhile low <= high do\nlocal middle = math.floor((low + high) / 2)\nlocal grant = grant_at(middle)\nif grant and permits_in(oldest, grant) < needed then\nlow = middle + 1\nelse\nfound, high = grant or found, middle - 1\nend\nend\nreturn found\nend\nreturn replay.once(function()\nredis.call(\"ZREMRANGEBYSCORE\", log, \"-inf\", text.number(clock.micros - ARGS.per_ms * 1000 - 1))\nlocal oldest = grant_at(0)\nlocal newest = oldest and grant_at(-1) or { after = 0, at = 0 }\nlocal left = ARGS.limit - (oldest and permits_in(oldest, newest) or 0)\nif ARGS.permits > left then\nlocal room_in = (freeing(oldest, ARGS.permits - left).at - clock.micros) / 1000 + ARGS.per_ms\nreturn text.reply({ \"refused\", math.max(0, left), math.floor(room_in) + 1 }), true\nend\nlocal at = math.max(clock.micros, newest.at + 1)\nredis.call(\n\"ZADD\",\nlog,\ntext.number(at),\ntext.join({ newest.after, (newest.after + ARGS.permits) % WRAP }, \" \")\n)\nredis.call(\"PEXPIRE\", log, text.number(ARGS.per_ms + (at - clock.micros) / 1000 + 1000))\nreturn text.reply({ \"allowed\", left - ARGS.permits })\nend)\n"],
  sha: "4e225d7f754ee5bc9e16c0a5c04ed65025cbbbad",
  keyLockingSha: "e2c9fea9d28fa8dc47db3a9a07d68599c506511a",
};

export const topicPublish: Script<{ retain: string; value: string }> = {
  args: ["retain","value"],
  parts: ["local ARGS={retain=ARGV[1],value=ARGV[2]}\n", include.clock, include.replay, include.text, include.stream, "local DEFAULT_RETAIN = \"1000\"\nreturn replay.once(function()\nlocal last_id, last_retain = stream.last()\nlocal retain = ARGS.retain ~= \"0\" and ARGS.retain or last_retain or DEFAULT_RETAIN\nlocal id = last_id == stream.BEFORE_FIRST and text.number(clock.now) .. \"-1\" or stream.id_after(last_id)\nredis.call(\"XADD\", stream.key, \"MAXLEN\", retain, id, \"value\", ARGS.value, \"retain\", retain)\nreturn text.reply({ \"published\", id })\nend)\n"],
  sha: "c2a3e98011c0c38ee7188b6d0397d6b383cadc08",
  keyLockingSha: "bec8b5e9425f93540210654f1eea857b967c7b0e",
};

export const topicRead: Script<{ after: string; most: number }> = {
  args: ["after","most"],
  parts: ["local ARGS={after=ARGV[1],most=tonumber(ARGV[2])}\n", include.page, include.text, include.stream, "local after = ARGS.after\nif after == \"now\" then\nreturn page.reply((stream.last()))\nend\nlocal function follows(id)\nif after == stream.BEFORE_FIRST then\nreturn id:match(\"%-1$\")\nend\nreturn after == \"oldest\" or id == stream.id_after(after)\nend\nrepeat\nlocal from = after == \"oldest\" and \"-\" or stream.id_after(after)\nlocal count = math.min(page.READ_AT_ONCE, ARGS.most - #page.fields)\nlocal messages = redis.call(\"XRANGE\", stream.key, from, \"+\", \"COUNT\", text.number(count))\nfor _, message in ipairs(messages) do\nif page.is_full() then\nbreak\nelseif not follows(message[1]) then\nreturn \"missed\"\nend\nafter = message[1]\npage.add(after, message[2][2])\nend\nuntil #messages < count or #page.fields == ARGS.most or page.is_full()\nreturn page.reply(after == \"oldest\" and stream.BEFORE_FIRST or after)\n"],
  sha: "d74a5a151ce2685b7167027ded0d85475b1c2e0c",
  keyLockingSha: "2679adccd53d921fb65aea40152ccdbe681d6741",
};
