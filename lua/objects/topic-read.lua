-- Reads a page of messages.
--
-- KEYS     stream
-- ARGV     the id to read after ("oldest" for all that are kept, "now" for none), most messages
-- Replies  page <the id to read after next> <id> <value>...
--          missed, if the next message is no longer kept
local page = require("include.page")
local stream = require("include.stream")
local text = require("include.text")

local after, most = ARGV[1], tonumber(ARGV[2])

if after == "now" then
  return page.reply((stream.last()))
end

local function follows(id)
  if after == stream.BEFORE_FIRST then
    return id:match("%-1$")
  end
  return after == "oldest" or id == stream.id_after(after)
end

repeat
  local from = after == "oldest" and "-" or stream.id_after(after)
  local count = math.min(page.READ_AT_ONCE, most - #page.fields)
  local messages = redis.call("XRANGE", stream.key, from, "+", "COUNT", text.number(count))
  for _, message in ipairs(messages) do
    if page.is_full() then
      break
    elseif not follows(message[1]) then
      return "missed"
    end
    after = message[1]
    page.add(after, message[2][2])
  end
until #messages < count or #page.fields == most or page.is_full()
return page.reply(after == "oldest" and stream.BEFORE_FIRST or after)
