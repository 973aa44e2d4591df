// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const noteStuck: Script<{ most: number; lifeMs: number; names: readonly string[] }> = {
  args: ["most","lifeMs","names"],
  parts: ["local ARGS={most=tonumber(ARGV[1]),life_ms=tonumber(ARGV[2]),names=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()}\n", include.allowance, include.clock, include.text, "return allowance.fit((function()\nlocal scored = {}\nfor index, name in ipairs(ARGS.names) do\nscored[2 * index - 1], scored[2 * index] = text.number(clock.now + ARGS.life_ms), name\nend\nif redis.call(\"ZADD\", KEYS[1], \"GT\", unpack(scored)) > 0 then\nredis.call(\"ZREMRANGEBYRANK\", KEYS[1], \"0\", text.number(-ARGS.most - 1))\nend\nif redis.call(\"PTTL\", KEYS[1]) < ARGS.life_ms then\nredis.call(\"PEXPIRE\", KEYS[1], text.number(ARGS.life_ms))\nend\nreturn \"noted\"\nend)())\n"],
  sha: "4fff673e64351d79f848526da02a58a7c3d06c7d",
  keyLockingSha: "0e16072c1f1b78b7e54087b871739c25e4af8db0",
};

export const readStuck: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.allowance, include.clock, include.text, "return allowance.fit((function()\nlocal fields = redis.call(\"ZRANGEBYSCORE\", KEYS[1], text.number(clock.now), \"+inf\")\ntable.insert(fields, 1, \"stuck\")\nreturn text.reply(fields)\nend)())\n"],
  sha: "b8cf4bb64fd8302920ac447b2ddd8a6678bfb03f",
  keyLockingSha: "75e8ae8764eb936516667eda4092b673d79ea1c2",
};
