// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";
import * as guards from "./guards.generated.js";
import * as lock from "./lock.generated.js";

export const batch: Script<{ calls: readonly string[] }> = {
  args: ["calls"],
  parts: ["local EMBEDDED={", "[\"69899c94e9d6c1457720979745da5b6fd0db4b1c\"]=function(KEYS,ARGV)\n", guards.claim.parts.join(""), "end,\n", "[\"15bcc381ade92a13cd298364c23567c125f91425\"]=function(KEYS,ARGV)\n", guards.complete.parts.join(""), "end,\n", "[\"1f4e91d9f032bf575cf30bc11bf7aed329df0bb3\"]=function(KEYS,ARGV)\n", lock.abandon.parts.join(""), "end,\n", "[\"2496d92b48dda6d69738d7890cf77e60353c66fb\"]=function(KEYS,ARGV)\n", lock.extend.parts.join(""), "end,\n", "[\"0a359e2217d74b1c6544edd8d30d7df5e354b9f0\"]=function(KEYS,ARGV)\n", lock.release.parts.join(""), "end,\n", "}\n", "local ARGS={calls=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.text, "local FULL_BYTES = 2 * 1024 * 1024\nlocal replies, bytes, at, key_at = { \"replies\" }, 0, 1, 1\nwhile at < #ARGS.calls and bytes < FULL_BYTES do\nlocal key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])\nlocal keys = { unpack(KEYS, key_at, key_at + key_count - 1) }\nlocal reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })\nlocal _, line_breaks = reply:gsub(\"\\n\", \"\\n\")\nreplies[#replies + 1] = text.reply({ line_breaks + 1, reply })\nbytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count\nend\nreturn text.reply(replies)\n"],
  sha: "71c34fd01422c56da242c8d84f27e385e8f977d7",
  keyLockingSha: "e5ca1bd14b613e872a2c38b30be24345b1687f03",
};
