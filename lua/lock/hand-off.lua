-- Parks a hold for `ttl`. From here on its id can only be resumed or abandoned.
--
-- KEYS     records..., receipt
-- ARGV     id, token, ttl
-- Replies  handed-off
--          shared, if the holder has other holds
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")

local token, ttl = tonumber(ARGV[2]), tonumber(ARGV[3])

hold.load()
if hold.find("!" .. hold.id, token) then
  return "handed-off"
end
local own = hold.own(token)
if not own then
  return hold.reply_lost(token)
elseif holders.count_holds(own[1]) > 1 then
  return "shared"
end

for _, holder in ipairs(own) do
  holder.ids, holder.expiry = "!" .. hold.id, clock.now + ttl
end
hold.finish("handed-off")
hold.save()
return "handed-off"
