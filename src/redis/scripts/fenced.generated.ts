// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const fencedGet: Script<{ id: string; token: number }> = {
  args: ["id","token"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "hold.load(0, 1)\nif not hold.own(ARGS.token) then\nreturn hold.reply_lost(ARGS.token)\nend\nlocal value = redis.call(\"GET\", KEYS[#KEYS])\nreturn value and \"value\\n\" .. value or \"absent\"\n"],
  sha: "2c59c4dd49d998adf4a7a795d46cea3889ea2294",
  keyLockingSha: "079c26d5bf8ff702b4060b4d46dab16eab077828",
};

export const fencedWrite: Script<{ id: string; token: number; number: number; knownExpiry: number; deletes: boolean; value: string; ttlMs: number }> = {
  args: ["id","token","number","knownExpiry","deletes","value","ttlMs"],
  parts: ["local ARGS={id=ARGV[1],token=tonumber(ARGV[2]),number=tonumber(ARGV[3]),known_expiry=tonumber(ARGV[4]),deletes=ARGV[5]==\"1\",value=ARGV[6],ttl_ms=tonumber(ARGV[7])}\n", include.clock, include.text, include.receipts, include.holders, include.record, include.hold, "local number_key, key = KEYS[#KEYS - 1], KEYS[#KEYS]\nif tonumber(hold.load(1, 1) or \"0\") >= ARGS.number then\nreturn \"written\"\nend\nlocal own = hold.own(ARGS.token)\nif not own or clock.now >= ARGS.known_expiry + receipts.LIFE_MS then\nreturn hold.reply_lost(ARGS.token)\nelseif own[1].mode ~= \"w\" then\nreturn \"read-only\"\nend\nif ARGS.deletes then\nredis.call(\"DEL\", key)\nelseif ARGS.ttl_ms > 0 then\nredis.call(\"SET\", key, ARGS.value, \"PX\", text.number(ARGS.ttl_ms))\nelse\nredis.call(\"SET\", key, ARGS.value)\nend\nlocal life = own[1].expiry + receipts.LIFE_MS - clock.now\nredis.call(\"SET\", number_key, text.number(ARGS.number), \"PX\", text.number(life))\nreturn \"written\"\n"],
  sha: "3b5e0501888ff18d3ef05a7c5fd8898c73af4dba",
  keyLockingSha: "0d489ec7c9b548eee5746f95abbb9449716102fe",
};
