-- Ends one hold. A hold that has lost one of its names still frees the others.
--
-- KEYS     records..., receipt
-- ARGS     token: number
--          is_final: flag  nothing may bring the hold back. A quorum's node may have it under another token
-- Replies  released <ms held>
--          already-released
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local pace = require("include.pace")
local queue = require("include.queue")

hold.load()
for _, lock in ipairs(hold.locks) do
  local holder = holders.find(lock, "#" .. hold.id)
  if holder and holder.token ~= ARGS.token and not ARGS.is_final then
    return hold.reply_lost(ARGS.token)
  end
end

local own = hold.own(ARGS.token)
for _, lock in ipairs(hold.locks) do
  local ended = holders.drop_hold(lock, "#" .. hold.id)
  if ended and own then
    pace.learn(lock, clock.now - ended.since)
  end
  if holders.count(lock) > 0 or lock.queue ~= "" then
    queue.leave(lock, hold.id)
    queue.sweep(lock)
  end
end

-- A quorum's node restores a hold that has only lapsed or been refused there, and a commit may outlast its
-- lease. "ended" forbids both.
if ARGS.is_final and not own then
  hold.take_back_lapse()
  hold.finish("ended")
end
return hold.release(own, ARGS.token)
