-- The user's own keys in a transaction, and its `once` record if it has one.
--
-- KEYS     records..., receipt, the user's key for each record, then any `once` key's record and result
-- ARGS     has_once: flag
local clock = require("include.clock")
local hold = require("include.hold")
local note = require("include.note")
local record = require("include.record")
local results = require("include.results")
local text = require("include.text")

local data = { keys = {} }

-- Reads the user's keys and the `once` record with the hold. A key that holds no string gives false.
function data.load()
  local once_count = ARGS.has_once and 2 or 0
  local count = (#KEYS - 1 - once_count) / 2
  data.values = { hold.load(count + once_count) }
  for index = 1, count do
    data.keys[index] = KEYS[count + 1 + index]
  end
end

-- The reply for a caller whose `once` key has been done, or is being done, by another.
function data.once_objection()
  if ARGS.has_once then
    local claim = record.parse(KEYS[#KEYS - 1], data.values[#data.keys + 1])
    local result, running = results.parse(data.values[#data.keys + 2]), claim.holders[1]
    if results.serves(result, 0) then
      return text.reply({ "stored", result.payload, result.extra })
    end
    return running and text.reply({ "running", running.expiry - clock.now, note.label_of(claim, running) })
  end
end

-- The position of a key that is of another type than string, or 0. Only keys with no value cost a command.
function data.other_type()
  local blank = {}
  for index, key in ipairs(data.keys) do
    if not data.values[index] then
      blank[#blank + 1] = key
    end
  end
  if #blank > 0 and redis.call("EXISTS", unpack(blank)) > 0 then
    for index, key in ipairs(data.keys) do
      if not data.values[index] and redis.call("EXISTS", key) == 1 then
        return index
      end
    end
  end
  return 0
end

return data
