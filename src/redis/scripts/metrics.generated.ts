// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const metricsAdd: Script<{ mostGroups: number; otherGroup: string; additions: readonly string[] }> = {
  args: ["mostGroups","otherGroup","additions"],
  parts: ["local ARGS={most_groups=tonumber(ARGV[1]),other_group=ARGV[2],additions=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()}\n", include.text, "local key = KEYS[1]\nlocal function sum_pairs(all)\nlocal sums, summed = {}, {}\nfor name, number in all:gmatch(\"([^ =]+)=(%d+)\") do\nsums[name] = (sums[name] or 0) + tonumber(number)\nend\nfor name, sum in pairs(sums) do\nsummed[#summed + 1] = name .. \"=\" .. text.number(sum)\nend\ntable.sort(summed)\nreturn table.concat(summed, \" \")\nend\nfor index = 1, #ARGS.additions, 2 do\nlocal group = ARGS.additions[index]\nlocal stored = redis.call(\"HGET\", key, group)\nif not stored and redis.call(\"HLEN\", key) >= ARGS.most_groups then\ngroup, stored = ARGS.other_group, redis.call(\"HGET\", key, ARGS.other_group)\nend\nredis.call(\"HSET\", key, group, sum_pairs((stored or \"\") .. \" \" .. ARGS.additions[index + 1]))\nend\nreturn \"added\"\n"],
  sha: "e483b22fbdda6adb62ab4bcafa503a7d8fd1bbbd",
  keyLockingSha: "f20c09a4867d7f5f7993890fe51deb6bff5e5803",
};

export const metricsRead: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.text, "local fields = redis.call(\"HGETALL\", KEYS[1])\ntable.insert(fields, 1, \"groups\")\nreturn text.reply(fields)\n"],
  sha: "aa33a23eebb200dfb20f62461020f4df685e4941",
  keyLockingSha: "65c9cb8a5c89809ea35c5f10c296fcdf50dce2ed",
};
