-- Sets a live hold's time left to at least `ttl`, on all of its names or none. A `ttl` of 0 only asks.
--
-- KEYS     records..., receipt
-- ARGV     id, token, ttl, longest hold since the grant (0 for no bound)
-- Replies  held <token> <now> <expiry> <since>
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")

local token, ttl, max_hold = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])

hold.load()
local own = hold.own(token)
if not own then
  return hold.reply_lost(token)
end

local expiry = math.min(clock.now + ttl, max_hold > 0 and own[1].since + max_hold or math.huge)
if expiry > own[1].expiry then
  for _, holder in ipairs(own) do
    holder.expiry = expiry
  end
  hold.save()
end
return hold.reply_held()
