-- Gives a handed-off hold to one taker, under a new id and a new token.
--
-- KEYS     records..., receipt, the ticket's loan
-- ARGS     ticket_id: text
--          ticket_token: number
--          ttl_ms: number
--          loan_ms: number  for how long the taker may give the ticket back, or 0
-- Replies  held <token> <now> <expiry> <since>
--          lent <ms left of the taker's lease> <its label>, if a taker is at work that may yet give it back
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local loan = require("include.loan")
local text = require("include.text")

local lent = loan.parse(hold.load(1))
local taker = lent and hold.find("#" .. lent.taker_id)
if hold.own() then
  return hold.reply_held()
elseif taker then
  -- The id is barred, so that a late copy of this request cannot take the ticket once it has been given back.
  hold.finish("abandoned")
  hold.save()
  return text.reply({ "lent", taker[1].expiry - clock.now, taker[1].label })
elseif hold.outcome == "abandoned" then
  return text.reply({ "lent", 1, "" })
elseif hold.outcome then
  return hold.reply_lost()
end
local parked = hold.find("!" .. ARGS.ticket_id, ARGS.ticket_token)
if not parked then
  return text.reply({ "lost", "spent" })
end

for index, lock in ipairs(hold.locks) do
  holders.remove(lock, parked[index])
end
hold.grant(parked[1], ARGS.ttl_ms, parked[1].label)
if ARGS.loan_ms > 0 then
  loan.save(KEYS[#KEYS], hold.id, parked[1].expiry, ARGS.loan_ms)
end
hold.save()
return hold.reply_held()
