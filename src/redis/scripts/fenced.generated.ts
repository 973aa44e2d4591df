// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const fencedGet: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load(0, 1)\nif not hold.own(ARGS.token) then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal value = redis.call(\"GET\", KEYS[#KEYS])\nreturn value and \"value\\n\" .. value or \"absent\"\n"],
  sha: "831204a6b66577b2e947b765d26ab743bb5737f6",
  keyLockingSha: "ddd46a833bbd2feee200e06f7532a3b2ffc85daa",
};

export const fencedWrite: Script<{ id: string; token: number; number: number; knownExpiry: number; deletes: boolean; value: string; ttlMs: number }> = {
  args: ["id","token","number","knownExpiry","deletes","value","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),number=tonumber(ARGV[3]),known_expiry=tonumber(ARGV[4]),deletes=ARGV[5]==\"1\",value=ARGV[6],ttl_ms=tonumber(ARGV[7])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "local number_key, key = KEYS[#KEYS - 1], KEYS[#KEYS]\nif tonumber(hold.load(1, 1) or \"0\") >= ARGS.number then\nreturn \"written\"\nend\nlocal own = hold.own(ARGS.token)\nif not own or clock.now >= ARGS.known_expiry + receipts.LIFE_MS then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode ~= \"w\" then\nreturn \"read-only\"\nend\nif ARGS.deletes then\nredis.call(\"DEL\", key)\nelseif ARGS.ttl_ms > 0 then\nredis.call(\"SET\", key, ARGS.value, \"PX\", text.number(ARGS.ttl_ms))\nelse\nredis.call(\"SET\", key, ARGS.value)\nend\nlocal life = own[1].expiry + receipts.LIFE_MS - clock.now\nredis.call(\"SET\", number_key, text.number(ARGS.number), \"PX\", text.number(life))\nreturn \"written\"\n"],
  sha: "eabcc75e4f17695d186f24ba2127238ccd47e021",
  keyLockingSha: "bcab590821fe44ff0999119bcaba46b0dd90ab34",
};
