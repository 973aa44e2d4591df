-- Appends a message, and drops the oldest beyond `retain` or beyond what one Upstash record holds.
--
-- KEYS     stream, ledger, receipt
-- ARGS     retain: text  "0" keeps the topic's own
--          value: text
-- Replies  published <id>
local ledger = require("include.ledger")
local replay = require("include.replay")
local stream = require("include.stream")
local text = require("include.text")

local DEFAULT_RETAIN = "1000"
-- Upstash's limit is 100 MB, by a measure that it does not give.
local MOST_BYTES = 75e6
local BYTES_AROUND_A_VALUE = 48
-- The most messages that one call drops. It is more than fit in one run of the ledger.
local MOST_DROPPED = 25000

-- Only a new stream needs the clock, so no other publisher is billed for it.
local function first_id()
  local time = redis.call("TIME")
  return text.number(time[1] * 1000 + math.floor(time[2] / 1000)) .. "-1"
end

local function catch_up(book, last)
  local run = book.runs[#book.runs]
  if last ~= (run and run.last or 0) then
    book.first = last - redis.call("XLEN", stream.key) + 1
    -- A ledger that is ahead of its stream tells of messages that were lost.
    book.runs = run and run.last < last and book.runs or {}
    ledger.add(book, last, 0)
  end
end

return replay.once(function(stored_ledger)
  local last_id, last_retain = stream.last()
  local retain = ARGS.retain ~= "0" and ARGS.retain or last_retain or DEFAULT_RETAIN
  local id = last_id == stream.BEFORE_FIRST and first_id() or stream.id_after(last_id)
  local began, count = stream.split(id)

  local book = ledger.parse(stored_ledger, began)
  catch_up(book, count - 1)
  ledger.add(book, count, #ARGS.value + BYTES_AROUND_A_VALUE)
  local first = math.max(book.first, count - tonumber(retain) + 1, ledger.first_within(book, MOST_BYTES))
  book.first = math.min(first, book.first + MOST_DROPPED)

  local kept = text.number(count - book.first + 1)
  redis.call("XADD", stream.key, "MAXLEN", kept, id, "value", ARGS.value, "retain", retain)
  ledger.save(book)
  return text.reply({ "published", id })
end, ledger.key)
