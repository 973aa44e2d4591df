// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const metricsAdd: Script = {
  parts: [include.text, "local key, most_groups, other_group = KEYS[1], tonumber(ARGV[1]), ARGV[2]\nlocal function sum_pairs(all)\nlocal sums, summed = {}, {}\nfor name, number in all:gmatch(\"([^ =]+)=(%d+)\") do\nsums[name] = (sums[name] or 0) + tonumber(number)\nend\nfor name, sum in pairs(sums) do\nsummed[#summed + 1] = name .. \"=\" .. text.number(sum)\nend\ntable.sort(summed)\nreturn table.concat(summed, \" \")\nend\nfor index = 3, #ARGV - 2, 2 do\nlocal group = ARGV[index]\nlocal stored = redis.call(\"HGET\", key, group)\nif not stored and redis.call(\"HLEN\", key) >= most_groups then\ngroup, stored = other_group, redis.call(\"HGET\", key, other_group)\nend\nredis.call(\"HSET\", key, group, sum_pairs((stored or \"\") .. \" \" .. ARGV[index + 1]))\nend\nreturn \"added\"\n"],
  sha: "e84f2fb250dc094677d16a23b9507efdaa680674",
  keyLockingSha: "09282cb8e04c010bf470a266f99b0da4ee80bf72",
};

export const metricsRead: Script = {
  parts: [include.text, "local fields = redis.call(\"HGETALL\", KEYS[1])\ntable.insert(fields, 1, \"groups\")\nreturn text.reply(fields)\n"],
  sha: "6ca00011933afaf469a80061e1037d86894be42f",
  keyLockingSha: "ccaac0f0a73f83e6b613aa2f327969c814e37306",
};
