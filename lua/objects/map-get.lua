-- Reads one entry.
--
-- KEYS     values, expiries, order
-- ARGV     field
-- Replies  value <value>
--          absent
local map = require("include.map")

local value = map.live_value(redis.call("HGET", map.values, ARGV[1]))
return value and "value\n" .. value or "absent"
