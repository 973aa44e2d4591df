// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";
import * as guards from "./guards.generated.js";
import * as lock from "./lock.generated.js";

export const batch: Script<{ calls: readonly string[] }> = {
  args: ["calls"],
  parts: ["local EMBEDDED={", "[\"061200381d76af3796ca329f95ca0250ba69cbc4\"]=function(KEYS,ARGV)\n", guards.claim.parts.join(""), "end,\n", "[\"e0fb090013504576d3f0fe8ba3dcd788cc649655\"]=function(KEYS,ARGV)\n", guards.complete.parts.join(""), "end,\n", "[\"d96fda9e6e6e81fa56fffc03f7f200fd066980dc\"]=function(KEYS,ARGV)\n", lock.abandon.parts.join(""), "end,\n", "[\"e3ec9a6b5464fa83e73e30e4168e7d9a8f5a2e4e\"]=function(KEYS,ARGV)\n", lock.extend.parts.join(""), "end,\n", "[\"682b9243615ea4f6db5654aaf8bb7155ac18bda5\"]=function(KEYS,ARGV)\n", lock.release.parts.join(""), "end,\n", "}\n", "local ARGS={calls=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.text, "local FULL_BYTES = 2 * 1024 * 1024\nlocal replies, bytes, at, key_at = { \"replies\" }, 0, 1, 1\nwhile at < #ARGS.calls and bytes < FULL_BYTES do\nlocal key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])\nlocal keys = { unpack(KEYS, key_at, key_at + key_count - 1) }\nlocal reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })\nlocal _, line_breaks = reply:gsub(\"\\n\", \"\\n\")\nreplies[#replies + 1] = text.reply({ line_breaks + 1, reply })\nbytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count\nend\nreturn text.reply(replies)\n"],
  sha: "ea6b58867dd435a89108ba34cd936c6c7fcad23a",
  keyLockingSha: "1493e9b355617aeaaede4d6376400cdd9b8459d8",
};
