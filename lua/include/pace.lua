-- How a lock is usually held, kept as its record's memo: the usual hold, its mean deviation (the spread), the
-- last hold, and how many samples they rest on.
local pace = { ASSUMED_SPREAD = 0.25 } -- of the usual hold, until there are two samples

local SAMPLES_AVERAGED = 16
local LONGEST_FIRST_ESTIMATE_MS = 50

function pace.read(lock)
  local usual, spread, last, samples = lock.memo:match("^(%S+) (%S+) (%S+) (%S+)")
  return tonumber(usual), tonumber(spread), tonumber(last), tonumber(samples)
end

-- Too high an estimate stalls a whole queue, so one long hold hardly counts, but one short hold halves it.
function pace.learn(lock, held)
  local usual, spread, last, samples = pace.read(lock)
  if usual then
    samples = math.min(samples + 1, SAMPLES_AVERAGED)
    local is_much_shorter = held < usual / 4
    local change = is_much_shorter and -usual / 2 or math.min(held, math.max(2 * usual, last)) - usual
    spread = spread + (math.abs(change) - spread) / samples
    usual = usual + (is_much_shorter and change or change / samples)
  else
    usual = math.min(held, LONGEST_FIRST_ESTIMATE_MS)
    spread, samples = usual * pace.ASSUMED_SPREAD, 1
  end
  lock.memo = string.format("%.1f %.1f %.0f %.0f", usual, spread, held, samples)
end

return pace
