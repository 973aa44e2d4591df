-- A topic's stream, which is the first of KEYS. Ids are "<when the stream began>-<count>", so a gap shows.
local text = require("include.text")

local stream = { key = KEYS[1], BEFORE_FIRST = "0-0" }

function stream.field(message, name)
  local fields = message[2]
  for index = 1, #fields, 2 do
    if fields[index] == name then
      return fields[index + 1]
    end
  end
end

-- Returns the last message's id, and the `retain` that it was published under.
function stream.last()
  local last = redis.call("XREVRANGE", stream.key, "+", "-", "COUNT", "1")[1]
  return last and last[1] or stream.BEFORE_FIRST, last and stream.field(last, "retain")
end

function stream.split(id)
  local began, count = id:match("^(%d+)%-(%d+)$")
  return began, tonumber(count)
end

function stream.id_after(id)
  local began, count = stream.split(id)
  return began .. "-" .. text.number(count + 1)
end

return stream
