-- Drops a cached result, and bars every load that has begun from storing its own.
--
-- KEYS     record, result
-- Replies  invalidated
local clock = require("include.clock")
local receipts = require("include.receipts")
local record = require("include.record")

local lock = record.parse(KEYS[1], redis.call("GET", KEYS[1]))
for _, holder in ipairs(lock.holders) do
  receipts.add(lock, holder.ids, "forced")
end
lock.holders, lock.token = {}, math.max(lock.token + 1, clock.micros)
record.save(lock)
redis.call("DEL", KEYS[2])
return "invalidated"
