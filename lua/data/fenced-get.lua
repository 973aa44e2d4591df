-- Reads a key of the user's own, if the hold is live.
--
-- KEYS     records..., receipt, the user's key
-- ARGS     token: number
-- Replies  value <value>
--          absent
--          other-type, if the key holds another Redis type than a string
--          lost <reason>
local hold = require("include.hold")

local value = hold.load(1)
if not hold.own(ARGS.token) then
  return hold.reply_lost(ARGS.token)
end
if value then
  return "value\n" .. value
end
return redis.call("EXISTS", KEYS[#KEYS]) == 1 and "other-type" or "absent"
