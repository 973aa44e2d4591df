-- Reads a counter. It is a script so that no stale replica answers.
--
-- KEYS     counter
-- Replies  value <value>
local text = require("include.text")

return text.reply({ "value", redis.call("GET", KEYS[1]) or "0" })
