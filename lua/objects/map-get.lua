-- Reads one entry.
--
-- KEYS     values, expiries, order
-- ARGS     field: text
-- Replies  value <value>
--          absent
local map = require("include.map")

local value = map.live_value(redis.call("HGET", map.values, ARGS.field))
return value and "value\n" .. value or "absent"
