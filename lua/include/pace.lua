-- How long a waiter should sleep, learnt from how this lock is usually held. A poll that comes early costs a
-- request; a late one leaves the lock idle for everyone behind it. docs/performance.md has the method.
local clock = require("include.clock")

local pace = {}

local SAMPLES_AVERAGED = 16
local EAGER_POLLS = 20
local CROWD = 8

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

-- When the hold began whose end makes room, and when room comes at the latest. A shared lock comes free with
-- its youngest holder. Permits come free with the oldest, unless that one has already outstayed the usual
-- hold.
local function hold_in_the_way(lock, overdue_before)
  local youngest, oldest_on_time, room_at = nil, nil, nil
  for _, holder in ipairs(lock.holders) do
    youngest = math.max(youngest or holder.since, holder.since)
    if holder.mode == "p" and holder.since > overdue_before then
      oldest_on_time = math.min(oldest_on_time or holder.since, holder.since)
    end
    room_at = (holder.mode == "p" and math.min or math.max)(room_at or holder.expiry, holder.expiry)
  end
  return oldest_on_time or youngest, room_at
end

-- A queue whose waiters are leaving moves faster than its turns. A newcomer will reach its head in about the
-- time that the head has waited, and any other waiter goes by how far it has come.
local function until_head_of_shrinking_queue(ahead, poll)
  if poll.count == 1 then
    return clock.now - ahead.first_arrival / 1000
  end
  return ahead.places * poll.waited / math.max(1, poll.first_places - ahead.places)
end

-- `ahead` is what `admission.ahead` gives, and `rivals` also wait. Besides the `sleep`, it gives how soon
-- after the next poll to send its `echo` (or 0), and `is_guess` if the caller's turn may come at any time.
function pace.next_poll(lock, ahead, rivals, poll)
  local turns = ahead.turns
  local usual, spread = read_pace(lock)
  usual = usual or math.max(30, poll.round_trip)
  spread = spread or usual / 4
  local began, room_at = hold_in_the_way(lock, clock.now - usual - 2 * spread)
  local held = clock.now - (began or ahead.first_due or clock.now)

  -- Idle time costs a crowd more, so its waiters poll twice as often while they can spare the subrequests.
  local eagerness = poll.count <= EAGER_POLLS and math.min(2, math.sqrt(1 + rivals)) or 1
  -- A hold includes its holder's round trip, so a longer one is this caller's alone, or a cold connection's.
  local step = math.max(8, math.min(poll.round_trip, usual), spread / eagerness)
  -- Steady holds are met with one poll just after they end; varied ones with a poll every step.
  local first_poll = math.max(step / 2, math.min(usual + 1.4 * spread, usual - 1.5 * spread + step))
  local turn = math.max(first_poll, usual + step / 5)

  -- Where holds vary by less than a round trip, two polls that overlap meet their end sooner than one can.
  local echo = 0
  if rivals >= CROWD and eagerness > 1 and spread > usual / 12 and 2 * spread < poll.round_trip then
    first_poll, turn = usual + 0.3 * spread, usual + 1.2 * spread
    echo = turns < 3 and held < first_poll and 1.7 * spread or 0
  end

  -- A twentieth of the wait lets a wait of a minute fit 50 subrequests.
  local cap = math.min(5000, math.max(1000, poll.wait / 20))
  local backoff = math.min(cap, math.max(step, (held - usual) * (turns < 2 and 0.4 / eagerness or 0.5)))
    * (1 - poll.jitter / 10)
  local for_this_turn = held < first_poll and first_poll - held or backoff

  -- Estimates add up their errors, so a waiter far back wakes early and looks again.
  local later_turns = turns - 1
  local trusted_turns = later_turns - math.max(0, later_turns - 6) * (0.1 + poll.jitter / 20)
  local margin = (turn - first_poll) * math.sqrt(later_turns) / 2
  local for_all_turns = math.max(0, first_poll - held) + trusted_turns * turn - margin

  -- These bound how long the lock can idle if holds suddenly become shorter.
  local longest = math.min(20000, math.max(1000, 2 * poll.waited), math.max(cap, 50 * turns))
  if room_at and turns < 2 then
    longest = math.min(longest, room_at - clock.now + 1)
  end
  local sleep = math.min(longest, math.max(for_this_turn, for_all_turns))

  if not (ahead.places > 0 and (ahead.is_unsettled or (lock.left and lock.left.is_unsettled))) then
    return { sleep = sleep, echo = echo }
  end
  local until_head = until_head_of_shrinking_queue(ahead, poll)
  if until_head < 0.85 * for_all_turns then
    sleep = math.min(sleep, math.max(step, until_head / 2))
  end
  return { sleep = sleep, echo = 0, is_guess = true }
end

return pace
