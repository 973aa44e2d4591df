// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const noteStuck: Script<{ most: number; lifeMs: number; names: readonly string[] }> = {
  args: ["most","lifeMs","names"],
  parts: [include.lateness_refusal_0, "local ARGS_names=(function() local t={} for i=1,tonumber(ARGV[3]) do t[i]=ARGV[3+i] end return t end)()\n", include.clock_0_0, "local __scored={}\n", include.text_number_0, "local ARGS_life_ms=tonumber(ARGV[2])\nfor a,b in ipairs(ARGS_names)do\n__scored[2*a-1],__scored[2*a]=text_number(clock.now+ARGS_life_ms),b end\nif redis.call(\"ZADD\",KEYS[1],\"GT\",unpack(__scored))>0 then\nlocal ARGS_most=tonumber(ARGV[1])\nredis.call(\"ZREMRANGEBYRANK\",KEYS[1],\"0\",text_number(-ARGS_most-1))end\nif redis.call(\"PTTL\",KEYS[1])<ARGS_life_ms then\nredis.call(\"PEXPIRE\",KEYS[1],text_number(ARGS_life_ms))end\nreturn\"noted\"\n", include.closing],
  sha: "0f652aa6a7e4f24d8010afc3c5d19bc7de53b870",
  keyLockingSha: "0a7d00577e30aec2a679f5217dfee09680a03bb6",
};

export const readStuck: Script<Record<string, never>> = {
  args: [],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.text_number_0, "local __fields=redis.call(\"ZRANGEBYSCORE\",KEYS[1],text_number(clock.now),\"+inf\")\ntable.insert(__fields,1,\"stuck\")\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply(__fields)\n", include.closing],
  sha: "0c666cc94bb4884f10e8fb342e9b134f62379a95",
  keyLockingSha: "3bc5ee10f80c779ee8f0e93f8884de7fe4d97445",
};
