-- Reads what one group, or all of them, added in each of the latest steps of time.
--
-- KEYS     totals, history
-- ARGS     step_minutes: number
--          steps: number
--          is_of_all: flag
--          group: text
-- Replies  series <now> <steps since 1970> <pairs>...
local clock = require("include.clock")
local counts = require("include.counts")
local history = require("include.history")
local text = require("include.text")

local last = math.floor(history.minute / ARGS.step_minutes)
local first = last - ARGS.steps + 1
local sums = {}
for index = 1, ARGS.steps do
  sums[index] = {}
end

-- A step's counts are the next step's first copy of the totals, less its own first copy.
local function add(group)
  local open = {}
  for minute, copy in history.copies(group.lines) do
    local step = sums[math.floor(tonumber(minute) / ARGS.step_minutes) - first + 1]
    if step and step ~= open then
      counts.add(open, copy)
      open = counts.add(step, copy, -1)
    end
  end
  counts.add(open, group.totals)
end

for _, group in ipairs(history.load()) do
  if ARGS.is_of_all or group.name == ARGS.group then
    add(group)
  end
end

local fields = { "series", clock.now }
for index, step in ipairs(sums) do
  fields[#fields + 1] = first + index - 1
  fields[#fields + 1] = counts.format(step)
end
return text.reply(fields)
