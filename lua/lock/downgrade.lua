-- Turns a write hold into a read hold, with no moment in between and the same token.
--
-- KEYS     records..., receipt
-- ARGS     token: number
--          is_in_quorum: flag
-- Replies  held <token> <now> <expiry> <since>
--          shared, if other holds rely on the write mode
--          lost <reason>
local hold = require("include.hold")
local holders = require("include.holders")

hold.load()
local own = ARGS.is_in_quorum and hold.adopt(ARGS.token) or hold.own(ARGS.token)
if not own then
  return hold.reply_lost(ARGS.token)
elseif own[1].mode == "w" then
  if holders.count_holds(own[1]) > 1 then
    return "shared"
  end
  for _, holder in ipairs(own) do
    holder.mode = "r"
  end
  hold.save()
end
return hold.reply_held()
