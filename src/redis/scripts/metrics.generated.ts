// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const metricsAdd: Script<{ mostGroups: number; otherGroup: string; additions: readonly string[] }> = {
  args: ["mostGroups","otherGroup","additions"],
  parts: ["local ARGS={most_groups=tonumber(ARGV[1]),other_group=ARGV[2],additions=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()}\n", include.allowance, include.text, include.counts, include.clock, include.history, "return allowance.fit((function()\nlocal function add(group, added)\nlocal stored = redis.call(\"HGET\", KEYS[1], group)\nif not stored and redis.call(\"HLEN\", KEYS[1]) >= ARGS.most_groups then\ngroup, stored = ARGS.other_group, redis.call(\"HGET\", KEYS[1], ARGS.other_group)\nend\nlocal sums = counts.add({}, stored or \"\")\nlocal copied_in = sums.minute\nif copied_in ~= history.minute then\nsums.minute = nil\nhistory.record(group, counts.format(sums), copied_in)\nsums.minute = history.minute\nend\nredis.call(\"HSET\", KEYS[1], group, counts.format(counts.add(sums, added)))\nend\nlocal order, added_to, last_mark = {}, {}, 2\nfor index = 1, #ARGS.additions, 3 do\nlocal groups, added, life_ms = unpack(ARGS.additions, index, index + 2)\nlocal is_new = life_ms == \"0\"\nif not is_new then\nlast_mark = last_mark + 1\nis_new = redis.call(\"SET\", KEYS[last_mark], \"1\", \"NX\", \"PX\", life_ms)\nend\nfor group in (is_new and groups or \"\"):gmatch(\"(%S*) \") do\nif not added_to[group] then\norder[#order + 1] = group\nend\nadded_to[group] = (added_to[group] or \"\") .. \" \" .. added\nend\nend\nfor _, group in ipairs(order) do\nadd(group, added_to[group])\nend\nreturn \"added\"\nend)())\n"],
  sha: "b0093dbe3dd7d0150880f0902fd70a7151c1b053",
  keyLockingSha: "2c35881565e7884c0975a866a5d148b199360836",
};

export const metricsRead: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.allowance, include.text, "return allowance.fit((function()\nlocal fields = redis.call(\"HGETALL\", KEYS[1])\ntable.insert(fields, 1, \"groups\")\nreturn text.reply(fields)\nend)())\n"],
  sha: "d21faa7e9bc8ae12607c12e34b0629f04f231979",
  keyLockingSha: "7f89723a707aef00f616ca9dfeec923ac1fec210",
};

export const metricsRecent: Script<{ minutes: number }> = {
  args: ["minutes"],
  parts: ["local ARGS={minutes=tonumber(ARGV[1])}\n", include.allowance, include.clock, include.text, include.counts, include.history, "return allowance.fit((function()\nlocal first = history.minute - ARGS.minutes\nlocal function added_to(group)\nfor minute, copy in history.copies(group.lines) do\nif tonumber(minute) >= first then\nreturn counts.format(counts.add(counts.add({}, group.totals), copy, -1))\nend\nend\nreturn \"\"\nend\nlocal fields = { \"recent\", clock.now, first }\nfor _, group in ipairs(history.load()) do\nfields[#fields + 1] = group.name\nfields[#fields + 1] = added_to(group)\nend\nreturn text.reply(fields)\nend)())\n"],
  sha: "d0e68b16e217f05a4f39985885f4b74e7525864e",
  keyLockingSha: "701fabb0f60980a4351e58f684500920036f4947",
};

export const metricsSeries: Script<{ stepMinutes: number; steps: number; isOfAll: boolean; group: string }> = {
  args: ["stepMinutes","steps","isOfAll","group"],
  parts: ["local ARGS={step_minutes=tonumber(ARGV[1]),steps=tonumber(ARGV[2]),is_of_all=ARGV[3]==\"1\",group=ARGV[4]}\n", include.allowance, include.clock, include.text, include.counts, include.history, "return allowance.fit((function()\nlocal last = math.floor(history.minute / ARGS.step_minutes)\nlocal first = last - ARGS.steps + 1\nlocal sums = {}\nfor index = 1, ARGS.steps do\nsums[index] = {}\nend\nlocal function add(group)\nlocal open = {}\nfor minute, copy in history.copies(group.lines) do\nlocal step = sums[math.floor(tonumber(minute) / ARGS.step_minutes) - first + 1]\nif step and step ~= open then\ncounts.add(open, copy)\nopen = counts.add(step, copy, -1)\nend\nend\ncounts.add(open, group.totals)\nend\nfor _, group in ipairs(history.load()) do\nif ARGS.is_of_all or group.name == ARGS.group then\nadd(group)\nend\nend\nlocal fields = { \"series\", clock.now }\nfor index, step in ipairs(sums) do\nfields[#fields + 1] = first + index - 1\nfields[#fields + 1] = counts.format(step)\nend\nreturn text.reply(fields)\nend)())\n"],
  sha: "84fa34d1e0290f4f5f1dcb1019dad85a1cffa6b6",
  keyLockingSha: "ca0fc491bdf5f59515d1b96dd852140efb319cb8",
};
