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
if not (hold.own(ARGS.granted) or hold.own(ARGS.chosen)) then
  return hold.reply_lost()
end
hold.adopt(ARGS.chosen)
hold.save()
return hold.reply_held()
