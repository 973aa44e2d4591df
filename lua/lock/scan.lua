-- Reads one SCAN page. It names no keys, so it goes without the key-locking flag.
--
-- ARGV     cursor, pattern
-- Replies  page <next cursor> <key>...
local text = require("include.text")

local page = redis.call("SCAN", ARGV[1], "MATCH", ARGV[2], "COUNT", "500")
table.insert(page[2], 1, text.reply({ "page", page[1] }))
return text.reply(page[2])
