// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";
import * as guards from "./guards.generated.js";
import * as lock from "./lock.generated.js";
import * as survey from "./survey.generated.js";

export const batch: Script<{ calls: readonly string[] }> = {
  args: ["calls"],
  parts: ["local EMBEDDED={", "[\"3500c6f8b4482526635c615f468ed1df5d78acb0\"]=function(KEYS,ARGV)\n", guards.claim.parts.join(""), "end,\n", "[\"fa67e46cd96b338978bad3bb768657fc9fb1a388\"]=function(KEYS,ARGV)\n", guards.complete.parts.join(""), "end,\n", "[\"21c1c091ba04132dc1fe3bea6d9e458c28954aac\"]=function(KEYS,ARGV)\n", lock.abandon.parts.join(""), "end,\n", "[\"e84f9c498781441b3e974af8653feb39e8b7198e\"]=function(KEYS,ARGV)\n", lock.extend.parts.join(""), "end,\n", "[\"f46f28f4c32d04646e830b089398a3dbec507833\"]=function(KEYS,ARGV)\n", lock.release.parts.join(""), "end,\n", "[\"7fc7e0bdb437c0a468cd7c5be31450e619ba86cf\"]=function(KEYS,ARGV)\n", survey.noteStuck.parts.join(""), "end,\n", "}\n", "local ARGS={calls=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.text, "local FULL_BYTES = 2 * 1024 * 1024\nlocal replies, bytes, at, key_at = { \"replies\" }, 0, 1, 1\nwhile at < #ARGS.calls and bytes < FULL_BYTES do\nlocal key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])\nlocal keys = { unpack(KEYS, key_at, key_at + key_count - 1) }\nlocal reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })\nreplies[#replies + 1] = text.reply({ text.count(reply, \"\\n\") + 1, reply })\nbytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count\nend\nreturn text.reply(replies)\n"],
  sha: "0f3208c9a5bbccdc888a61ed7e1f504243e0de8a",
  keyLockingSha: "02705e924a33995c1bcbe1e744ed37e68c5e714d",
};
