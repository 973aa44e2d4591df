-- The sizes of a topic's messages, in runs of about 1 MiB. The ledger is the second of KEYS, and knows a
-- message by the count in its id. Messages that 0.1.0 stored have no size, and make a run of 0 bytes.
local text = require("include.text")

local ledger = { key = KEYS[2] }

local RUN_BYTES = 1024 * 1024

-- A ledger is ignored if its stream was lost and has begun again.
function ledger.parse(stored, began)
  local book = { began = began, first = 1, runs = {} }
  local first, runs = (stored or ""):match("^" .. began .. " (%d+)(.*)")
  if first then
    book.first = tonumber(first)
    for last, bytes in runs:gmatch(";(%d+) (%d+)") do
      book.runs[#book.runs + 1] = { last = tonumber(last), bytes = tonumber(bytes) }
    end
  end
  return book
end

function ledger.run_of(book, count)
  for _, run in ipairs(book.runs) do
    if run.last >= count then
      return run
    end
  end
end

function ledger.add(book, count, bytes)
  local run = book.runs[#book.runs]
  if run and run.bytes > 0 and bytes > 0 and run.bytes + bytes <= RUN_BYTES then
    run.last, run.bytes = count, run.bytes + bytes
  elseif run and run.bytes + bytes == 0 then
    run.last = count
  else
    book.runs[#book.runs + 1] = { last = count, bytes = bytes }
  end
end

-- The oldest message that can be kept within `most_bytes`.
function ledger.first_within(book, most_bytes)
  local bytes = 0
  for index = #book.runs, 1, -1 do
    bytes = bytes + book.runs[index].bytes
    if bytes > most_bytes then
      return book.runs[index].last + 1
    end
  end
  return book.first
end

function ledger.save(book)
  local parts = { text.join({ book.began, book.first }, " ") }
  for _, run in ipairs(book.runs) do
    if run.last >= book.first then
      parts[#parts + 1] = text.join({ run.last, run.bytes }, " ")
    end
  end
  redis.call("SET", ledger.key, text.concat(parts, ";"))
end

return ledger
