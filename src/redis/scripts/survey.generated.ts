// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const holdIds: Script<{ tokens: readonly string[] }> = {
  args: ["tokens"],
  parts: ["local ARGS={tokens=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.clock, include.text, include.receipts, include.holders, include.record, "local fields = { \"ids\" }\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS))) do\nfields[index + 1] = \"\"\nfor _, holder in ipairs(record.parse(KEYS[index], stored).holders) do\nif holder.token == tonumber(ARGS.tokens[index]) then\nfields[index + 1] = holder.ids\nend\nend\nend\nreturn text.reply(fields)\n"],
  sha: "a8e8db31e5b6f6638ce4c8f5aec2c611f03c5f7e",
  keyLockingSha: "19a33ff83132b12e05f34d1c293a9c4d87766b82",
};
