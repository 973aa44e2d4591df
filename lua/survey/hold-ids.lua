-- Reads a holder's ids on each record. They are secrets, so they may be compared but never shown.
--
-- KEYS     records...
-- ARGS     tokens: list  for each record, the token of the holder
-- Replies  ids, then for each key: <its ids, or nothing if that holder has gone>
local record = require("include.record")
local text = require("include.text")

local fields = { "ids" }
for index, stored in ipairs(redis.call("MGET", unpack(KEYS))) do
  fields[index + 1] = ""
  for _, holder in ipairs(record.parse(KEYS[index], stored).holders) do
    if holder.token == tonumber(ARGS.tokens[index]) then
      fields[index + 1] = holder.ids
    end
  end
end
return text.reply(fields)
