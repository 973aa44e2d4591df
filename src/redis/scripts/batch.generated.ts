// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";
import * as guards from "./guards.generated.js";
import * as lock from "./lock.generated.js";

export const batch: Script<{ calls: readonly string[] }> = {
  args: ["calls"],
  parts: ["local EMBEDDED={", "[\"f4a47a898ae99631507ea2ca4d323763b7a6456c\"]=function(KEYS,ARGV)\n", guards.claim.parts.join(""), "end,\n", "[\"b0271b7753b5f0fa3f6fa9bab5acb378b8c80973\"]=function(KEYS,ARGV)\n", guards.complete.parts.join(""), "end,\n", "[\"9671c87303999cfc6513dfb2957fb555b0fce785\"]=function(KEYS,ARGV)\n", lock.abandon.parts.join(""), "end,\n", "[\"66b0bcbc4e754b5800220463e38faf12c92b6e2c\"]=function(KEYS,ARGV)\n", lock.extend.parts.join(""), "end,\n", "[\"7cdf2c01b805a00023702fd7f6d83faf5271d2d3\"]=function(KEYS,ARGV)\n", lock.release.parts.join(""), "end,\n", "}\n", "local ARGS={calls=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.text, "local FULL_BYTES = 2 * 1024 * 1024\nlocal replies, bytes, at, key_at = { \"replies\" }, 0, 1, 1\nwhile at < #ARGS.calls and bytes < FULL_BYTES do\nlocal key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])\nlocal keys = { unpack(KEYS, key_at, key_at + key_count - 1) }\nlocal reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })\nlocal _, line_breaks = reply:gsub(\"\\n\", \"\\n\")\nreplies[#replies + 1] = text.reply({ line_breaks + 1, reply })\nbytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count\nend\nreturn text.reply(replies)\n"],
  sha: "47d221d2e45afd20c7aa963e41232ca9b9638cfb",
  keyLockingSha: "5b51c88ce98ba0b85edb1e369261330fa0d2bb61",
};
