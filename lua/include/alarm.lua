-- Picks the one refused caller in each few seconds that is to note a name as stuck, so that a flood of
-- refusals sends few notes. The choice is kept as a receipt for an id that no hold has, and expires like one.
local clock = require("include.clock")
local receipts = require("include.receipts")

local alarm = {}

local OLD_HOLD_MS, ROUND_MS = 2000, 5000

-- Returns whether this caller is the one. If so, the lock must be saved.
function alarm.falls_to_caller(lock, holder)
  if clock.now - holder.since < OLD_HOLD_MS then
    return false
  end
  local round = string.format("%032.0f", math.floor(clock.now / ROUND_MS))
  if receipts.find(lock, round) then
    return false
  end
  receipts.add(lock, "#" .. round, "abandoned")
  return true
end

-- Returns whether a caller has been picked since the oldest of the present holders was granted the lock.
function alarm.is_about_holder(lock)
  local since = math.huge
  for _, holder in ipairs(lock.holders) do
    since = math.min(since, holder.since)
  end
  local expiry = lock.receipts:match("^.*#00000000000000000000%d+a(%d+)")
  return expiry and tonumber(expiry) - receipts.LIFE_MS > since
end

return alarm
