-- Adds a hold to a live holder, under the same token. It never shortens the lease.
--
-- KEYS     records..., receipt
-- ARGS     outer_id: text
--          token: number
--          ttl_ms: number
--          mode: text
-- Replies  held <token> <now> <expiry> <since>
--          upgrade, if the outer hold has been downgraded and the caller wants to write
--          full
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local receipts = require("include.receipts")
local record = require("include.record")

hold.load()
if hold.own(ARGS.token) then
  return hold.reply_held()
end
local outer = hold.find("#" .. ARGS.outer_id, ARGS.token)
if hold.outcome or not outer then
  hold.outcome = hold.outcome or receipts.find(hold.locks[1], ARGS.outer_id)
  return hold.reply_lost(ARGS.token)
elseif ARGS.mode == "w" and outer[1].mode ~= "w" then
  return "upgrade"
elseif holders.count_holds(outer[1]) >= record.MOST_ENTRIES then
  return "full"
end

for _, holder in ipairs(outer) do
  holder.ids = holder.ids .. "#" .. hold.id
  holder.expiry = math.max(holder.expiry, clock.now + ARGS.ttl_ms)
end
hold.save()
return hold.reply_held()
