-- Reads who holds and how many wait. It shows no hold id, since an id is the right to act on a hold.
--
-- KEYS     records...
-- Replies  locks, then for each key: <waiters> <holder count>,
--          and for each holder: <token> <mode> <permits> <limit> <holds> <ms held> <ms left> <label>
local clock = require("include.clock")
local holders = require("include.holders")
local queue = require("include.queue")
local record = require("include.record")
local text = require("include.text")

local fields = { "locks" }
for index, stored in ipairs(redis.call("MGET", unpack(KEYS))) do
  local lock = record.parse(KEYS[index], stored)
  queue.sweep(lock)
  fields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })
  for _, holder in ipairs(lock.holders) do
    fields[#fields + 1] = text.reply({
      holder.token,
      holder.mode,
      holder.permits,
      holder.limit,
      holders.count_holds(holder),
      clock.now - holder.since,
      holder.expiry - clock.now,
      holder.label,
    })
  end
end
return text.reply(fields)
