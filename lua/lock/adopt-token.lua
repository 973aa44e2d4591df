-- Writes the token that a quorum chose over the one that this node granted, so that any later majority
-- includes a node that knows it.
--
-- KEYS     records..., receipt
-- ARGV     id, this node's token, the chosen token
-- Replies  held <token> <now> <expiry> <since>
--          lost <reason>
local hold = require("include.hold")

local granted, chosen = tonumber(ARGV[2]), tonumber(ARGV[3])

hold.load()
local own = hold.own(granted) or hold.own(chosen)
if not own then
  return hold.reply_lost()
end

for index, lock in ipairs(hold.locks) do
  own[index].token, lock.token = chosen, math.max(lock.token, chosen)
end
hold.save()
return hold.reply_held()
