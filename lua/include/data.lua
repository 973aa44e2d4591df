-- The user's own keys in a transaction, and the `once` records of the calls that share it.
--
-- KEYS     records..., receipt, the hold's last commit, the user's key for each record, then for each `once`
--          key its record and its result
-- ARGS     step_lives: text  for each `once` key, how long a record that is replayed must last from now
local clock = require("include.clock")
local hold = require("include.hold")
local note = require("include.note")
local record = require("include.record")
local results = require("include.results")
local text = require("include.text")

local data = { keys = {}, step_lives = {} }

local MOST_OBJECTION_BYTES = 1000000

-- Reads the user's keys and the `once` records with the hold. A key that holds no string gives false.
function data.load()
  for life in ARGS.step_lives:gmatch("%d+") do
    data.step_lives[#data.step_lives + 1] = tonumber(life)
  end
  local count = #KEYS / 2 - 1 - #data.step_lives
  data.values = { hold.load(#KEYS - count - 1) }
  data.commit_key, data.last_commit = KEYS[count + 2], table.remove(data.values, 1)
  for index = 1, count do
    data.keys[index] = KEYS[count + 2 + index]
  end
end

function data.result_key(position)
  return KEYS[2 * (#data.keys + 1 + position)]
end

-- What to tell a caller whose `once` key has been done, or is being done, by another.
function data.objection(position)
  local at = #data.keys + 2 * position
  local claim = record.parse(data.result_key(position), data.values[at - 1])
  local result, running = results.parse(data.values[at]), claim.holders[1]
  if results.serves(result, 0) then
    results.prolong(data.result_key(position), result, claim, data.step_lives[position])
    return text.reply({ "done", result.details, result.payload, result.extra })
  end
  return running and text.reply({ "running", running.expiry - clock.now, note.label_of(claim, running) })
end

-- Gives how many objections there are, and the position and text of each. If they are too large, or a key
-- cannot be read, the last objection is "unread", and no key after it has been looked at.
function data.objections()
  local lines, bytes = { 0 }, 0
  for position = 1, #data.step_lives do
    local is_read, objection = pcall(data.objection, position)
    if not is_read or bytes > MOST_OBJECTION_BYTES then
      lines[#lines + 1] = position .. "\nunread"
      break
    elseif objection then
      lines[#lines + 1], bytes = position .. "\n" .. objection, bytes + #objection
    end
  end
  lines[1] = #lines - 1
  return text.reply(lines)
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
