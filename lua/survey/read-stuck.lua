-- Reads the names that are listed as stuck.
--
-- KEYS     the list
-- Replies  stuck, then for each: "<space> <name>"
local clock = require("include.clock")
local text = require("include.text")

local fields = redis.call("ZRANGEBYSCORE", KEYS[1], text.number(clock.now), "+inf")
table.insert(fields, 1, "stuck")
return text.reply(fields)
