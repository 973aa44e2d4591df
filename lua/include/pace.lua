-- How long a waiter should sleep, learnt from how this lock is usually held. A poll that comes early costs a
-- request; a late one leaves the lock idle for everyone behind it. docs/performance.md has the method.
local clock = require("include.clock")

local pace = {}

local SAMPLES_AVERAGED = 16
local EAGER_POLLS = 20

-- The usual hold, its mean deviation, the last hold, and how many samples they rest on.
local function read_pace(lock)
  local usual, spread, last, samples = lock.pace:match("^(%S+) (%S+) (%S+) (%S+)")
  return tonumber(usual), tonumber(spread), tonumber(last), tonumber(samples)
end

-- Too high an estimate stalls a whole queue, so one long hold hardly counts, but one short hold does.
function pace.learn(lock, held)
  local usual, spread, last, samples = read_pace(lock)
  if usual then
    samples = math.min(samples + 1, SAMPLES_AVERAGED)
    local is_much_shorter = held < usual / 4
    local change = is_much_shorter and -usual / 2 or math.min(held, math.max(2 * usual, last)) - usual
    spread = spread + (math.abs(change) - spread) / samples
    usual = usual + (is_much_shorter and change or change / samples)
  else
    usual = math.min(held, 50)
    spread, samples = usual / 4, 1
  end
  lock.pace = string.format("%.1f %.1f %.0f %.0f", usual, spread, held, samples)
end

-- `turns` end before the caller's own, and the first of them `began` then. `rivals` also wait.
function pace.next_poll(lock, turns, began, rivals, poll)
  local usual, spread = read_pace(lock)
  usual = usual or math.max(30, poll.round_trip)
  spread = spread or usual / 4
  local held = clock.now - began

  -- Idle time costs a crowd more, so its waiters poll twice as often while they can spare the subrequests.
  local eagerness = poll.count <= EAGER_POLLS and math.min(2, math.sqrt(1 + rivals)) or 1
  -- A hold includes its holder's round trip, so a longer one is this caller's alone, or a cold connection's.
  local step = math.max(8, math.min(poll.round_trip, usual), spread / eagerness)
  -- Steady holds are met with one poll just after they end; varied ones with a poll every step.
  local first_poll = math.max(step / 2, math.min(usual + 1.4 * spread, usual - 1.5 * spread + step))
  local turn = math.max(first_poll, usual + step / 5)

  -- A twentieth of the wait lets a wait of a minute fit 50 subrequests.
  local cap = math.min(5000, math.max(1000, poll.wait / 20))
  local backoff = math.min(cap, math.max(step, 0.4 * (held - usual) / eagerness)) * (1 - poll.jitter / 10)
  local for_this_turn = held < first_poll and first_poll - held or backoff

  -- Estimates add up their errors, so a waiter far back wakes early and looks again.
  local later_turns = turns - 1
  local trusted_turns = later_turns - math.max(0, later_turns - 6) * (0.1 + poll.jitter / 20)
  local margin = (turn - first_poll) * math.sqrt(later_turns) / 2
  local for_all_turns = math.max(0, first_poll - held) + trusted_turns * turn - margin

  -- These bound how long the lock can idle if holds suddenly become shorter.
  local longest = math.min(20000, math.max(1000, 2 * poll.waited), math.max(cap, 50 * turns))
  return math.min(longest, math.max(for_this_turn, for_all_turns))
end

return pace
