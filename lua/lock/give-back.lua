-- Parks a taker's hold under its ticket again, for the rest of the ticket's time. It also bars an id whose
-- `resume` is still on its way.
--
-- KEYS     records..., receipt, the ticket's loan
-- ARGS     ticket_id: text
--          ticket_token: number
-- Replies  released <ms held>
--          already-released
--          lost <reason>
local hold = require("include.hold")
local holders = require("include.holders")
local loan = require("include.loan")

local lent = loan.parse(hold.load(1))
local own = hold.own()
-- A hold that has been re-entered is still in use.
local can_park = own and lent and lent.taker_id == hold.id and holders.count_holds(own[1]) == 1
for index, lock in ipairs(hold.locks) do
  if can_park then
    local holder = own[index]
    holder.ids, holder.token, holder.expiry = "!" .. ARGS.ticket_id, ARGS.ticket_token, lent.ticket_expiry
  else
    holders.drop_hold(lock, "#" .. hold.id)
  end
end
return hold.release(own)
