-- Parks a hold for `ttl_ms`. From here on its id can only be resumed or abandoned.
--
-- KEYS     records..., receipt
-- ARGS     token: number
--          ttl_ms: number
--          is_in_quorum: flag
-- Replies  handed-off
--          shared, if the holder has other holds
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")

hold.load()
if hold.find("!" .. hold.id, ARGS.token) then
  return "handed-off"
end
local own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)
if not own then
  return hold.reply_lost(ARGS.token)
elseif holders.count_holds(own[1]) > 1 then
  return "shared"
end

for _, holder in ipairs(own) do
  holder.ids, holder.expiry = "!" .. hold.id, clock.now + ARGS.ttl_ms
end
hold.finish("handed-off")
hold.save()
return "handed-off"
