-- Writes the token that a quorum chose over the one that this node granted, so that any later majority
-- includes a node that knows it.
--
-- KEYS     records..., receipt
-- ARGS     granted: number  this node's token
--          chosen: number   the quorum's
-- Replies  held <token> <now> <expiry> <since>
--          lost <reason>
local hold = require("include.hold")

hold.load()
local own = hold.own(ARGS.granted) or hold.own(ARGS.chosen)
if not own then
  return hold.reply_lost()
end

for index, lock in ipairs(hold.locks) do
  own[index].token, lock.token = ARGS.chosen, math.max(lock.token, ARGS.chosen)
end
hold.save()
return hold.reply_held()
