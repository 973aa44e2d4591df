-- Reads a page of messages.
--
-- KEYS     stream, ledger
-- ARGS     after: text  an id, "oldest" for all that are kept, or "now" for none
--          most: number
-- Replies  page <the id to read after next> <id> <value>...
--          missed, if the next message is no longer kept
local ledger = require("include.ledger")
local page = require("include.page")
local stream = require("include.stream")
local text = require("include.text")

-- Few enough to fetch whatever their size, so that most polls need no ledger.
local FIRST_BATCH = 3
local MOST_OF_UNKNOWN_SIZE = 50

local after, largest, book = ARGS.after, 1, nil

if after == "now" then
  return page.reply((stream.last()))
end

local function follows(id)
  if after == stream.BEFORE_FIRST then
    return id:match("%-1$")
  end
  return after == "oldest" or id == stream.id_after(after)
end

-- How many messages to fetch next: the rest of the ledger's run. Where sizes are unknown, each batch is
-- larger than the last for as long as the messages are small.
local function next_batch()
  local began, count = stream.split(after)
  book = book or ledger.parse(redis.call("GET", ledger.key), began)
  local run = ledger.run_of(book, count + 1)
  local left_in_run = run and run.last - count or math.huge
  if run and run.bytes > 0 then
    -- Asking for one more than the last run has shows that the stream ends there.
    return left_in_run + (run == book.runs[#book.runs] and 1 or 0)
  end
  local room = math.ceil((page.FULL_BYTES - page.bytes) / largest)
  return math.min(left_in_run, room, #page.fields, MOST_OF_UNKNOWN_SIZE)
end

repeat
  local from = after == "oldest" and "-" or stream.id_after(after)
  local count = math.min(#page.fields == 0 and FIRST_BATCH or next_batch(), ARGS.most - #page.fields)
  local messages = redis.call("XRANGE", stream.key, from, "+", "COUNT", text.number(count))
  for _, message in ipairs(messages) do
    if page.is_full() then
      break
    elseif not follows(message[1]) then
      return "missed"
    end
    local value = stream.field(message, "value")
    after, largest = message[1], math.max(largest, #value)
    page.add(after, value)
  end
until #messages < count or #page.fields == ARGS.most or page.is_full()
return page.reply(after == "oldest" and stream.BEFORE_FIRST or after)
