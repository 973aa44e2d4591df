-- Appends a message, and drops the oldest beyond `retain`.
--
-- KEYS     stream, receipt
-- ARGS     retain: text  "0" keeps the topic's own
--          value: text
-- Replies  published <id>
local clock = require("include.clock")
local replay = require("include.replay")
local stream = require("include.stream")
local text = require("include.text")

local DEFAULT_RETAIN = "1000"

return replay.once(function()
  local last_id, last_retain = stream.last()
  local retain = ARGS.retain ~= "0" and ARGS.retain or last_retain or DEFAULT_RETAIN
  local id = last_id == stream.BEFORE_FIRST and text.number(clock.now) .. "-1" or stream.id_after(last_id)
  redis.call("XADD", stream.key, "MAXLEN", retain, id, "value", ARGS.value, "retain", retain)
  return text.reply({ "published", id })
end)
