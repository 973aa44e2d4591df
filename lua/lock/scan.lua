-- Reads one SCAN page. It names no keys, so it goes without the key-locking flag.
--
-- ARGS     cursor: text
--          pattern: text
-- Replies  page <next cursor> <key>...
local text = require("include.text")

local page = redis.call("SCAN", ARGS.cursor, "MATCH", ARGS.pattern, "COUNT", "500")
table.insert(page[2], 1, text.reply({ "page", page[1] }))
return text.reply(page[2])
