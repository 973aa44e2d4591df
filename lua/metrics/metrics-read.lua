-- Reads every group's counts.
--
-- KEYS     totals, history
-- Replies  groups <group> <pairs>...
local text = require("include.text")

local fields = redis.call("HGETALL", KEYS[1])
table.insert(fields, 1, "groups")
return text.reply(fields)
