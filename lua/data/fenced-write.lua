-- Sets or deletes a key of the user's own, if the hold is a live writer's. The number of this token's last
-- write to that key is kept, so that a late copy of an earlier write cannot undo it.
--
-- KEYS     records..., receipt, the last write's number, the user's key
-- ARGS     token: number
--          number: number        rises with each write under the token
--          known_expiry: number  of the lease, when the write was made
--          deletes: flag
--          value: text
--          ttl_ms: number        0 for none
-- Replies  written, also if this write or a later one had landed before
--          read-only
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local receipts = require("include.receipts")
local text = require("include.text")

local number_key, key = KEYS[#KEYS - 1], KEYS[#KEYS]

if tonumber(hold.load(1, 1) or "0") >= ARGS.number then
  return "written"
end
local own = hold.own(ARGS.token)
-- By this time the number of a later write may have expired.
if not own or clock.now >= ARGS.known_expiry + receipts.LIFE_MS then
  return hold.reply_lost(ARGS.token)
elseif own[1].mode ~= "w" then
  return "read-only"
end

if ARGS.deletes then
  redis.call("DEL", key)
elseif ARGS.ttl_ms > 0 then
  redis.call("SET", key, ARGS.value, "PX", text.number(ARGS.ttl_ms))
else
  redis.call("SET", key, ARGS.value)
end
local life = own[1].expiry + receipts.LIFE_MS - clock.now
redis.call("SET", number_key, text.number(ARGS.number), "PX", text.number(life))
return "written"
