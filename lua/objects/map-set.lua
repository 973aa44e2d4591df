-- Writes one entry, and clears out some that have expired.
--
-- KEYS     values, expiries, order, receipt
-- ARGV     field, ttl (0 for none), value
-- Replies  set
local clock = require("include.clock")
local map = require("include.map")
local replay = require("include.replay")
local text = require("include.text")

local field, ttl, value = ARGV[1], tonumber(ARGV[2]), ARGV[3]

return replay.once(function()
  local expiry = text.number(ttl > 0 and clock.now + ttl or map.NEVER)
  map.sweep()
  redis.call("HSET", map.values, field, expiry .. " " .. value)
  redis.call("ZADD", map.expiries, expiry, field)
  redis.call("ZADD", map.order, "0", field)
  map.fit_life()
  return "set"
end)
