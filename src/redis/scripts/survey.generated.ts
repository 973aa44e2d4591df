// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const holdIds: Script<{ tokens: readonly string[] }> = {
  args: ["tokens"],
  parts: ["local ARGS={tokens=(function() local t={} for i=1,tonumber(ARGV[1]) do t[i]=ARGV[1+i] end return t end)()}\n", include.clock, include.text, include.receipts, include.holders, include.record, "local fields = { \"ids\" }\nfor index, stored in ipairs(redis.call(\"MGET\", unpack(KEYS))) do\nfields[index + 1] = \"\"\nfor _, holder in ipairs(record.parse(KEYS[index], stored).holders) do\nif holder.token == tonumber(ARGS.tokens[index]) then\nfields[index + 1] = holder.ids\nend\nend\nend\nreturn text.reply(fields)\n"],
  sha: "44259906ce6f498df85d71d2b620eeac93ef66eb",
  keyLockingSha: "77b2801f5055fe33ce95a6a2df243be86d8bcf07",
};
