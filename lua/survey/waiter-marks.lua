-- Tells waiters apart, since one may stand in several queues. A mark is only the start of a secret id.
--
-- KEYS     records...
-- Replies  marks, then one for each waiter of each key
local queue = require("include.queue")
local record = require("include.record")
local text = require("include.text")

local fields = { "marks" }
for index, stored in ipairs(redis.call("MGET", unpack(KEYS))) do
  local lock = record.parse(KEYS[index], stored, true)
  queue.sweep(lock)
  for mark in lock.queue:gmatch("#(............)") do
    fields[#fields + 1] = mark
  end
end
return text.reply(fields)
