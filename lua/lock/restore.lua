-- Puts a hold back on a quorum's node that has lost it, after a majority has just renewed it.
--
-- KEYS     records..., receipt
-- ARGS     token: number
--          mode: text
--          label: text
--          since: number   on this node's clock
--          expiry: number  on this node's clock, and no later than the majority's
-- Replies  restored
--          refused, if it is too late, a rival is here, or the hold has ended here for good
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local queue = require("include.queue")
local receipts = require("include.receipts")

hold.load()
if hold.own(ARGS.token) then
  return "restored"
end
-- If this node refused a last poll that the other nodes granted, its receipt says "abandoned".
local outcome = hold.outcome or "lapsed"
if ARGS.expiry <= clock.now or (outcome ~= "lapsed" and outcome ~= "abandoned") then
  return "refused"
end

for _, lock in ipairs(hold.locks) do
  -- The node may have the hold on some names only, or under a token that the quorum did not choose.
  holders.drop_hold(lock, "#" .. hold.id)
  for _, holder in ipairs(holders.all(lock)) do
    if holder.token == ARGS.token and holder.ids:sub(1, 1) == "#" then
      lock.reentered = holder
    elseif holder.mode ~= "r" or ARGS.mode ~= "r" then
      return "refused"
    end
  end
end

for _, lock in ipairs(hold.locks) do
  local holder = lock.reentered
  if not holder then
    holder = {
      token = ARGS.token,
      mode = ARGS.mode,
      permits = 0,
      limit = 0,
      since = ARGS.since,
      ids = "",
      label = ARGS.label,
      names = hold.names_together(),
    }
    lock.holders[#lock.holders + 1] = holder
  end
  holder.ids, holder.expiry = holder.ids .. "#" .. hold.id, math.max(holder.expiry or 0, ARGS.expiry)
  lock.token = math.max(lock.token, ARGS.token)
  queue.leave(lock, hold.id)
  receipts.remove(lock, hold.id)
end
redis.call("DEL", hold.receipt_key)
hold.save()
return "restored"
