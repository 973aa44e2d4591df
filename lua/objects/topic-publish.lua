-- Appends a message, and drops the oldest beyond `retain`.
--
-- KEYS     stream, receipt
-- ARGV     retain, value
-- Replies  published <id>
local clock = require("include.clock")
local replay = require("include.replay")
local stream = require("include.stream")
local text = require("include.text")

return replay.once(function()
  local last_id = stream.last_id()
  local id = last_id == stream.BEFORE_FIRST and text.number(clock.now) .. "-1" or stream.id_after(last_id)
  redis.call("XADD", stream.key, "MAXLEN", ARGV[1], id, "value", ARGV[2])
  return text.reply({ "published", id })
end)
