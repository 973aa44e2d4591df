-- A group's history is copies of its totals, each made before the first addition of a minute, as lines of
-- "<minute> <pairs>". What happened between two copies is their difference, so other additions are free.
-- The totals' own pair `minute` dates the last copy. Totals without it have been reset, and have no history.
--
-- KEYS     totals, history
local clock = require("include.clock")
local text = require("include.text")

local history = { minute = math.floor(clock.now / 60000) }

local DAY_MINUTES = 1440

function history.copies(lines)
  return lines:gmatch("(%d+) ([^\n]*)\n")
end

local function drop_reset_groups()
  local is_counted = {}
  for _, group in ipairs(redis.call("HKEYS", KEYS[1])) do
    is_counted[group] = true
  end
  for _, group in ipairs(redis.call("HKEYS", KEYS[2])) do
    if not is_counted[group] then
      redis.call("HDEL", KEYS[2], group)
    end
  end
end

-- Keeps every copy of the last hour, and each hour's first for a day.
function history.record(group, totals, has_history)
  if not has_history then
    drop_reset_groups()
  end
  local kept, last_hour = {}, nil
  for minute, copy in history.copies(has_history and redis.call("HGET", KEYS[2], group) or "") do
    local age, hour = history.minute - tonumber(minute), math.floor(tonumber(minute) / 60)
    if age > 0 and age <= (hour == last_hour and 60 or DAY_MINUTES) then
      kept[#kept + 1] = minute .. " " .. copy .. "\n"
    end
    last_hour = hour
  end
  kept[#kept + 1] = text.number(history.minute) .. " " .. totals .. "\n"
  redis.call("HSET", KEYS[2], group, table.concat(kept))
  redis.call("PEXPIRE", KEYS[2], text.number(DAY_MINUTES * 60000))
end

-- Returns a list of each group's name, totals and history.
function history.load()
  local totals, stored = redis.call("HGETALL", KEYS[1]), redis.call("HGETALL", KEYS[2])
  local lines, groups = {}, {}
  for index = 1, #stored, 2 do
    lines[stored[index]] = stored[index + 1]
  end
  for index = 1, #totals, 2 do
    local name = totals[index]
    local counted, dates = totals[index + 1]:gsub("minute=%d+", "")
    groups[#groups + 1] = { name = name, totals = counted, lines = dates > 0 and lines[name] or "" }
  end
  return groups
end

return history
