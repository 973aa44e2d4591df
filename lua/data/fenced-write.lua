-- Sets or deletes a key of the user's own, if the hold is a live writer's. The number of this token's last
-- write to that key is kept, so that a late copy of an earlier write cannot undo it.
--
-- KEYS     records..., receipt, the last write's number, the user's key
-- ARGS     token: number
--          number: number        rises with each write under the token
--          known_expiry: number  of the lease, when the write was made
--          grace_ms: number      how much longer the number is kept, for a caller that knows no expiry
--          deletes: flag
--          value: text
--          ttl_ms: number        0 for none
-- Replies  written, also for a repeat
--          overtaken, if the number has been used or passed, and the key holds something else
--          read-only
--          other-type, if the key holds another Redis type than a string
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local receipts = require("include.receipts")
local text = require("include.text")

local number_key, key = KEYS[#KEYS - 1], KEYS[#KEYS]

local last_number, value = hold.load(2)
if tonumber(last_number or "0") >= ARGS.number then
  local is_as_asked = value == (not ARGS.deletes and ARGS.value)
  return is_as_asked and "written" or "overtaken"
end
local own = hold.own(ARGS.token)
-- This long after the known expiry, a later write's number may be gone, and this write could undo it.
if not own or clock.now >= ARGS.known_expiry + receipts.LIFE_MS then
  return hold.reply_lost(ARGS.token)
elseif own[1].mode ~= "w" then
  return "read-only"
elseif not value and redis.call("EXISTS", key) == 1 then
  return "other-type"
end

if ARGS.deletes then
  redis.call("DEL", key)
elseif ARGS.ttl_ms > 0 then
  redis.call("SET", key, ARGS.value, "PX", text.number(ARGS.ttl_ms))
else
  redis.call("SET", key, ARGS.value)
end
local life = own[1].expiry + receipts.LIFE_MS + ARGS.grace_ms - clock.now
redis.call("SET", number_key, text.number(ARGS.number), "PX", text.number(life))
return "written"
