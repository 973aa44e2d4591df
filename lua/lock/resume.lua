-- Gives a handed-off hold to one taker, under a new id and a new token.
--
-- KEYS     records..., receipt
-- ARGS     ticket_id: text
--          ticket_token: number
--          ttl_ms: number
-- Replies  held <token> <now> <expiry> <since>
--          lost <reason>
local hold = require("include.hold")
local holders = require("include.holders")
local text = require("include.text")

hold.load()
if hold.own() then
  return hold.reply_held()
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
hold.save()
return hold.reply_held()
