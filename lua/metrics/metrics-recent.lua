-- Reads what each group has added in the present minute and some before it.
--
-- KEYS     totals, history
-- ARGS     minutes: number
-- Replies  recent <now> <first minute> <group> <pairs>...
local clock = require("include.clock")
local counts = require("include.counts")
local history = require("include.history")
local text = require("include.text")

local first = history.minute - ARGS.minutes

local function added_to(group)
  for minute, copy in history.copies(group.lines) do
    if tonumber(minute) >= first then
      return counts.format(counts.add(counts.add({}, group.totals), copy, -1))
    end
  end
  return ""
end

local fields = { "recent", clock.now, first }
for _, group in ipairs(history.load()) do
  fields[#fields + 1] = group.name
  fields[#fields + 1] = added_to(group)
end
return text.reply(fields)
