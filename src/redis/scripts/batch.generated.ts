// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";
import * as guards from "./guards.generated.js";
import * as lock from "./lock.generated.js";

export const batch: Script<{ calls: readonly string[] }> = {
  args: ["calls"],
  parts: ["local EMBEDDED={", "[\"c4a7c87f4eb3ac06d0d888d8d1a1ab64734815fe\"]=function(KEYS,ARGV)\n", guards.claim.parts.join(""), "end,\n", "[\"4611c3bd7296d5c2ab0b7f21bb2b54a2ff3ebfd7\"]=function(KEYS,ARGV)\n", guards.complete.parts.join(""), "end,\n", "[\"9671c87303999cfc6513dfb2957fb555b0fce785\"]=function(KEYS,ARGV)\n", lock.abandon.parts.join(""), "end,\n", "[\"66b0bcbc4e754b5800220463e38faf12c92b6e2c\"]=function(KEYS,ARGV)\n", lock.extend.parts.join(""), "end,\n", "[\"7cdf2c01b805a00023702fd7f6d83faf5271d2d3\"]=function(KEYS,ARGV)\n", lock.release.parts.join(""), "end,\n", "}\n", "local ARGS={calls=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.text, "local FULL_BYTES = 2 * 1024 * 1024\nlocal replies, bytes, at, key_at = { \"replies\" }, 0, 1, 1\nwhile at < #ARGS.calls and bytes < FULL_BYTES do\nlocal key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])\nlocal keys = { unpack(KEYS, key_at, key_at + key_count - 1) }\nlocal reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })\nlocal _, line_breaks = reply:gsub(\"\\n\", \"\\n\")\nreplies[#replies + 1] = text.reply({ line_breaks + 1, reply })\nbytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count\nend\nreturn text.reply(replies)\n"],
  sha: "c199157362f71cb415037abbc0244e6d51c863f5",
  keyLockingSha: "f1ef55d316f523f653aef14e0eaf535a1aa6c97c",
};
