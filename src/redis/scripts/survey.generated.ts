// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const noteStuck: Script<{ most: number; lifeMs: number; names: readonly string[] }> = {
  args: ["most","lifeMs","names"],
  parts: ["local ARGS={most=tonumber(ARGV[1]),life_ms=tonumber(ARGV[2]),names=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()}\n", include.clock, include.text, "local scored = {}\nfor index, name in ipairs(ARGS.names) do\nscored[2 * index - 1], scored[2 * index] = text.number(clock.now + ARGS.life_ms), name\nend\nif redis.call(\"ZADD\", KEYS[1], \"GT\", unpack(scored)) > 0 then\nredis.call(\"ZREMRANGEBYRANK\", KEYS[1], \"0\", text.number(-ARGS.most - 1))\nend\nif redis.call(\"PTTL\", KEYS[1]) < ARGS.life_ms then\nredis.call(\"PEXPIRE\", KEYS[1], text.number(ARGS.life_ms))\nend\nreturn \"noted\"\n"],
  sha: "7fc7e0bdb437c0a468cd7c5be31450e619ba86cf",
  keyLockingSha: "8db24ab8f7e3032af4d88fd434497bacaf207798",
};

export const readStuck: Script<Record<string, never>> = {
  args: [],
  parts: ["", include.clock, include.text, "local fields = redis.call(\"ZRANGEBYSCORE\", KEYS[1], text.number(clock.now), \"+inf\")\ntable.insert(fields, 1, \"stuck\")\nreturn text.reply(fields)\n"],
  sha: "c265bfd84c0f9ddfaeff1afaaee54913e7b4faaf",
  keyLockingSha: "b6b4112035bd058f6926a6fc9da591186af5707a",
};
