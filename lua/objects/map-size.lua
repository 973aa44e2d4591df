-- Counts the live entries, and clears out some that have expired.
--
-- KEYS     values, expiries, order
-- Replies  size <count>
local clock = require("include.clock")
local map = require("include.map")
local text = require("include.text")

map.sweep()
return text.reply({ "size", redis.call("ZCOUNT", map.expiries, text.number(clock.now + 1), "+inf") })
