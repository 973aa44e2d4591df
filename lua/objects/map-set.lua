-- Writes one entry, and clears out some that have expired.
--
-- KEYS     values, expiries, order, receipt
-- ARGS     field: text
--          ttl_ms: number  0 for none
--          value: text
-- Replies  set
local clock = require("include.clock")
local map = require("include.map")
local replay = require("include.replay")
local text = require("include.text")

return replay.once(function()
  local expiry = text.number(ARGS.ttl_ms > 0 and clock.now + ARGS.ttl_ms or map.NEVER)
  map.sweep()
  redis.call("HSET", map.values, ARGS.field, expiry .. " " .. ARGS.value)
  redis.call("ZADD", map.expiries, expiry, ARGS.field)
  redis.call("ZADD", map.order, "0", ARGS.field)
  map.fit_life()
  return "set"
end)
