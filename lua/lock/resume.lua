-- Gives a handed-off hold to one taker, under a new id and a new token.
--
-- KEYS     records..., receipt
-- ARGV     new id, the ticket's id, the ticket's token, ttl
-- Replies  held <token> <now> <expiry> <since>
--          lost <reason>
local hold = require("include.hold")
local holders = require("include.holders")
local text = require("include.text")

local ticket_id, ticket_token, ttl = ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4])

hold.load()
if hold.own() then
  return hold.reply_held()
elseif hold.outcome then
  return hold.reply_lost()
end
local parked = hold.find("!" .. ticket_id, ticket_token)
if not parked then
  return text.reply({ "lost", "spent" })
end

for index, lock in ipairs(hold.locks) do
  holders.remove(lock, parked[index])
end
hold.grant(parked[1], ttl, parked[1].label)
hold.save()
return hold.reply_held()
