-- Appends a message, and drops the oldest beyond `retain`.
--
-- KEYS     stream, receipt
-- ARGV     retain (0 to keep the topic's own), value
-- Replies  published <id>
local clock = require("include.clock")
local replay = require("include.replay")
local stream = require("include.stream")
local text = require("include.text")

local DEFAULT_RETAIN = "1000"

return replay.once(function()
  local last_id, last_retain = stream.last()
  local retain = ARGV[1] ~= "0" and ARGV[1] or last_retain or DEFAULT_RETAIN
  local id = last_id == stream.BEFORE_FIRST and text.number(clock.now) .. "-1" or stream.id_after(last_id)
  redis.call("XADD", stream.key, "MAXLEN", retain, id, "value", ARGV[2], "retain", retain)
  return text.reply({ "published", id })
end)
