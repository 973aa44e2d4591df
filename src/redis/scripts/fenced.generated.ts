// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const fencedGet: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load(0, 1)\nif not hold.own(ARGS.token) then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal value = redis.call(\"GET\", KEYS[#KEYS])\nreturn value and \"value\\n\" .. value or \"absent\"\n"],
  sha: "a6f768ad9aad5393213fd8569b36b91e88d942b5",
  keyLockingSha: "a10f38f69450e64d1fb82ab26678a716bb0ba96d",
};

export const fencedWrite: Script<{ id: string; token: number; number: number; knownExpiry: number; deletes: boolean; value: string; ttlMs: number }> = {
  args: ["id","token","number","knownExpiry","deletes","value","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),number=tonumber(ARGV[3]),known_expiry=tonumber(ARGV[4]),deletes=ARGV[5]==\"1\",value=ARGV[6],ttl_ms=tonumber(ARGV[7])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "local number_key, key = KEYS[#KEYS - 1], KEYS[#KEYS]\nif tonumber(hold.load(1, 1) or \"0\") >= ARGS.number then\nreturn \"written\"\nend\nlocal own = hold.own(ARGS.token)\nif not own or clock.now >= ARGS.known_expiry + receipts.LIFE_MS then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode ~= \"w\" then\nreturn \"read-only\"\nend\nif ARGS.deletes then\nredis.call(\"DEL\", key)\nelseif ARGS.ttl_ms > 0 then\nredis.call(\"SET\", key, ARGS.value, \"PX\", text.number(ARGS.ttl_ms))\nelse\nredis.call(\"SET\", key, ARGS.value)\nend\nlocal life = own[1].expiry + receipts.LIFE_MS - clock.now\nredis.call(\"SET\", number_key, text.number(ARGS.number), \"PX\", text.number(life))\nreturn \"written\"\n"],
  sha: "76bf5332870644ee7d1fc6ca0285e68f521c0cbb",
  keyLockingSha: "53b7f13b6358e165e9bbe7dd1d42c3befee29597",
};
