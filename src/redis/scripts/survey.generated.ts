// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const holdIds: Script<{ tokens: readonly string[] }> = {
  args: ["tokens"],
  parts: ["local ARGS={tokens=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.clock, include.text, include.receipts, include.holders, include.record, "local fields = { \"ids\" }\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS))) do\nfields[index + 1] = \"\"\nfor _, holder in ipairs(record.parse(KEYS[index], stored).holders) do\nif holder.token == tonumber(ARGS.tokens[index]) then\nfields[index + 1] = holder.ids\nend\nend\nend\nreturn text.reply(fields)\n"],
  sha: "e8aaecbde99cac8bc9483e5d9a45516400cac9cf",
  keyLockingSha: "3eb214c92af9a520b6c125760c829ebee8a20c1b",
};
