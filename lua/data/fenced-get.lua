-- Reads a key of the user's own, if the hold is live.
--
-- KEYS     records..., receipt, the user's key
-- ARGS     token: number
-- Replies  value <value>
--          absent
--          lost <reason>
local hold = require("include.hold")

hold.load(0, 1)
if not hold.own(ARGS.token) then
  return hold.reply_lost(ARGS.token)
end
local value = redis.call("GET", KEYS[#KEYS])
return value and "value\n" .. value or "absent"
