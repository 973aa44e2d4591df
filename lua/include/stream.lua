-- A topic's stream, which is the first of KEYS. Ids are "<when the stream began>-<count>", so a gap shows.
local text = require("include.text")

local stream = { key = KEYS[1], BEFORE_FIRST = "0-0" }

-- Returns the last message's id, and the `retain` that it was published under.
function stream.last()
  local last = redis.call("XREVRANGE", stream.key, "+", "-", "COUNT", "1")[1]
  return last and last[1] or stream.BEFORE_FIRST, last and last[2][4]
end

function stream.id_after(id)
  local began, count = id:match("^(%d+)%-(%d+)$")
  return began .. "-" .. text.number(tonumber(count) + 1)
end

return stream
