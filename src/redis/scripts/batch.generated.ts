// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";
import * as guards from "./guards.generated.js";
import * as lock from "./lock.generated.js";
import * as survey from "./survey.generated.js";

export const batch: Script<{ calls: readonly string[] }> = {
  args: ["calls"],
  parts: ["local EMBEDDED={", "[\"2ed3aa31170cbc4e4b60c6beabcfc5d84ea85b4d\"]=function(KEYS,ARGV)\n", guards.claim.parts.join(""), "end,\n", "[\"b3e00b0db2758075acd17ed8c14337a751d28658\"]=function(KEYS,ARGV)\n", guards.complete.parts.join(""), "end,\n", "[\"478cf1504fa1bfbb2de7b49e8ef50bcddbaca4f4\"]=function(KEYS,ARGV)\n", lock.abandon.parts.join(""), "end,\n", "[\"2829c94fcdea12346eac54f7e4b8ead915121172\"]=function(KEYS,ARGV)\n", lock.extend.parts.join(""), "end,\n", "[\"60eeca5ed9b94823f95ab0acf398fd5502a67f53\"]=function(KEYS,ARGV)\n", lock.release.parts.join(""), "end,\n", "[\"7fc7e0bdb437c0a468cd7c5be31450e619ba86cf\"]=function(KEYS,ARGV)\n", survey.noteStuck.parts.join(""), "end,\n", "}\n", "local ARGS={calls=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.text, "local FULL_BYTES = 2 * 1024 * 1024\nlocal replies, bytes, at, key_at = { \"replies\" }, 0, 1, 1\nwhile at < #ARGS.calls and bytes < FULL_BYTES do\nlocal key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])\nlocal keys = { unpack(KEYS, key_at, key_at + key_count - 1) }\nlocal reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })\nreplies[#replies + 1] = text.reply({ text.count(reply, \"\\n\") + 1, reply })\nbytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count\nend\nreturn text.reply(replies)\n"],
  sha: "ab6ec113a84f562a4599c57bbfb0ec8c5f1a1cdd",
  keyLockingSha: "8cc88aff05994c8ac860c2adafe204a7786ec627",
};
