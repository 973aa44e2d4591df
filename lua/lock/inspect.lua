-- Reads who holds and how many wait. It shows no whole id, since an id is the right to act on a hold. A mark
-- is the start of an id: enough to know one caller on several records.
--
-- KEYS     records...
-- ARGS     with_marks: flag
-- Replies  locks, then for each key: <waiters> <holder count>,
--          for each holder: <token> <mode> <permits> <limit> <holds> <ms held> <ms left> <label>
--          <is handed off (0 or 1)> <the names that it holds together, each in braces>,
--          and if asked, a mark for each holder and then for each waiter,
--          and <a present holder has turned callers away (0 or 1)>
local alarm = require("include.alarm")
local clock = require("include.clock")
local holders = require("include.holders")
local note = require("include.note")
local queue = require("include.queue")
local record = require("include.record")
local text = require("include.text")

-- SCAN may give any number of keys, and on Upstash `unpack` fails near 5,000 values.
local CHUNK = 1000

local fields = { "locks" }

local function describe(lock)
  local is_claim = not lock.key:find(":lock:{", 1, true)
  queue.sweep(lock)
  fields[#fields + 1] = text.reply({ queue.length(lock), #lock.holders })
  for _, holder in ipairs(lock.holders) do
    fields[#fields + 1] = text.reply({
      holder.token,
      holder.mode,
      holder.permits,
      holder.limit,
      holders.count_holds(holder),
      clock.now - holder.since,
      holder.expiry - clock.now,
      is_claim and note.label_of(lock, holder) or holder.label,
      holder.ids:sub(1, 1) == "!" and 1 or 0,
      holder.names,
    })
  end
  if ARGS.with_marks then
    for _, holder in ipairs(lock.holders) do
      fields[#fields + 1] = holder.ids:sub(2, 13)
    end
    for mark in lock.queue:gmatch("#(............)") do
      fields[#fields + 1] = mark
    end
    fields[#fields + 1] = alarm.is_about_holder(lock) and "1" or "0"
  end
end

for first = 1, #KEYS, CHUNK do
  local last = math.min(first + CHUNK - 1, #KEYS)
  for index, stored in ipairs(redis.call("MGET", unpack(KEYS, first, last))) do
    describe(record.parse(KEYS[first + index - 1], stored))
  end
end
return text.reply(fields)
