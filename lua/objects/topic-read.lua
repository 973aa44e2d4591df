-- Reads a page of messages.
--
-- KEYS     stream
-- ARGS     after: text  an id, "oldest" for all that are kept, or "now" for none
--          most: number
-- Replies  page <the id to read after next> <id> <value>...
--          missed, if the next message is no longer kept
local page = require("include.page")
local stream = require("include.stream")
local text = require("include.text")

local after = ARGS.after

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
  local count = math.min(page.READ_AT_ONCE, ARGS.most - #page.fields)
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
until #messages < count or #page.fields == ARGS.most or page.is_full()
return page.reply(after == "oldest" and stream.BEFORE_FIRST or after)
