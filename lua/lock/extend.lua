-- Sets a live hold's time left to at least `ttl_ms`, on all of its names or none. A `ttl_ms` of 0 only asks.
--
-- KEYS     records..., receipt
-- ARGS     token: number
--          ttl_ms: number
--          max_hold_ms: number  since the grant; 0 for no bound
-- Replies  held <token> <now> <expiry> <since> <label>
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")

hold.load()
local own = hold.own(ARGS.token)
if not own then
  return hold.reply_lost(ARGS.token)
end

local expiry =
  math.min(clock.now + ARGS.ttl_ms, ARGS.max_hold_ms > 0 and own[1].since + ARGS.max_hold_ms or math.huge)
if expiry > own[1].expiry then
  for _, holder in ipairs(own) do
    holder.expiry = expiry
  end
  hold.save()
end
return hold.reply_held() .. "\n" .. own[1].label
