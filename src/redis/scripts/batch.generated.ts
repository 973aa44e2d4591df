// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";
import * as guards from "./guards.generated.js";
import * as lock from "./lock.generated.js";

export const batch: Script<{ calls: readonly string[] }> = {
  args: ["calls"],
  parts: ["local EMBEDDED={", "[\"738320998f5b110bdaa3a5dcde1ff7cba9043e4c\"]=function(KEYS,ARGV)\n", guards.claim.parts.join(""), "end,\n", "[\"b7ff93d70104bd6b7dcafbe9216f139598a2231b\"]=function(KEYS,ARGV)\n", guards.complete.parts.join(""), "end,\n", "[\"f00ac731d04c0bc815261f24f5917515d73617e1\"]=function(KEYS,ARGV)\n", lock.abandon.parts.join(""), "end,\n", "[\"94c88731fd85437e36f812c1b03bad64bc2f95c0\"]=function(KEYS,ARGV)\n", lock.extend.parts.join(""), "end,\n", "[\"0ec96e950ffb7e300dc6fea201eb31d8a18e27cb\"]=function(KEYS,ARGV)\n", lock.release.parts.join(""), "end,\n", "}\n", "local ARGS={calls=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.text, "local FULL_BYTES = 2 * 1024 * 1024\nlocal replies, bytes, at, key_at = { \"replies\" }, 0, 1, 1\nwhile at < #ARGS.calls and bytes < FULL_BYTES do\nlocal key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])\nlocal keys = { unpack(KEYS, key_at, key_at + key_count - 1) }\nlocal reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })\nreplies[#replies + 1] = text.reply({ text.count(reply, \"\\n\") + 1, reply })\nbytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count\nend\nreturn text.reply(replies)\n"],
  sha: "4cbb7df4c532a2a7d0a74e68137151b8c497687f",
  keyLockingSha: "86665753157c45bc0a9ea7d73e4109c13ed37eb3",
};
