// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const metricsAdd: Script<{ mostGroups: number; otherGroup: string; additions: readonly string[] }> = {
  args: ["mostGroups","otherGroup","additions"],
  parts: ["local ARGS={most_groups=tonumber(ARGV[1]),other_group=ARGV[2],additions=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()}\n", include.text, "local key = KEYS[1]\nlocal function sum_pairs(all)\nlocal sums, summed = {}, {}\nfor name, number in all:gmatch(\"([^ =]+)=(%d+)\") do\nsums[name] = (sums[name] or 0) + tonumber(number)\nend\nfor name, sum in pairs(sums) do\nsummed[#summed + 1] = name .. \"=\" .. text.number(sum)\nend\ntable.sort(summed)\nreturn table.concat(summed, \" \")\nend\nfor index = 1, #ARGS.additions, 2 do\nlocal group = ARGS.additions[index]\nlocal stored = redis.call(\"HGET\", key, group)\nif not stored and redis.call(\"HLEN\", key) >= ARGS.most_groups then\ngroup, stored = ARGS.other_group, redis.call(\"HGET\", key, ARGS.other_group)\nend\nredis.call(\"HSET\", key, group, sum_pairs((stored or \"\") .. \" \" .. ARGS.additions[index + 1]))\nend\nreturn \"added\"\n"],
  sha: "0feff180edd53b8e1399e6101aa537ecfd5a33f7",
  keyLockingSha: "c57f5009f9967dbde01de4657f94e3b145588a76",
};

export const metricsRead: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.text, "local fields = redis.call(\"HGETALL\", KEYS[1])\ntable.insert(fields, 1, \"groups\")\nreturn text.reply(fields)\n"],
  sha: "6ca00011933afaf469a80061e1037d86894be42f",
  keyLockingSha: "ccaac0f0a73f83e6b613aa2f327969c814e37306",
};
