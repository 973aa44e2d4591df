// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const noteStuck: Script<{ most: number; lifeMs: number; names: readonly string[] }> = {
  args: ["most","lifeMs","names"],
  parts: [include.opening, "local ARGS_names=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()\n", include.clock_0_0, "local __scored={}\n", include.text_number_0, "local ARGS_life_ms=tonumber(ARGV[2])\nfor a,b in ipairs(ARGS_names)do\n__scored[2*a-1],__scored[2*a]=text_number(clock.now+ARGS_life_ms),b end\nif redis.call(\"ZADD\",KEYS[1],\"GT\",unpack(__scored))>0 then\nlocal ARGS_most=tonumber(ARGV[1])\nredis.call(\"ZREMRANGEBYRANK\",KEYS[1],\"0\",text_number(-ARGS_most-1))end\nif redis.call(\"PTTL\",KEYS[1])<ARGS_life_ms then\nredis.call(\"PEXPIRE\",KEYS[1],text_number(ARGS_life_ms))end\nreturn\"noted\"\n", include.closing],
  sha: "a6da498c32af566e49d8dae92f7acc0d83ca494a",
  keyLockingSha: "73a88baf7fc7162b760c6cf4f7075dbf2abc7517",
};

export const readStuck: Script<Record<string, never>> = {
  args: [],
  parts: [include.opening, include.clock_0_0, include.text_number_0, "local __fields=redis.call(\"ZRANGEBYSCORE\",KEYS[1],text_number(clock.now),\"+inf\")\ntable.insert(__fields,1,\"stuck\")\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply(__fields)\n", include.closing],
  sha: "c71ac0bc7682a37fdfe4a20b525f009bc540e088",
  keyLockingSha: "2d7604f6870c8e41da07b368b7d4ab65496f7828",
};
