-- How long a waiter should sleep. A poll that comes early costs a request; a late one leaves the lock idle
-- for everyone behind it. docs/performance.md has the method.
local clock = require("include.clock")
local rhythm = require("include.rhythm")

local schedule = {}

local SECOND_IN_LINE, THIRD_IN_LINE = 2, 3 -- in turns ahead
-- Shares of the time by which a hold has overrun, and the most that jitter takes off the result.
local BACKOFF = { next_in_line = 0.4, further_back = 0.5, jitter = 0.1 }
-- A longer wait is worth fewer polls a second.
local BACKOFF_CAP = { least_ms = 1000, most_ms = 5000, polls_a_wait = 20 }
-- Estimates add up their errors, so each turn past the trusted ones counts for a little less.
local FAR_TURNS = { trusted = 6, discount = 0.1, jitter = 0.05 }
-- These bound how long the lock can idle if holds suddenly become shorter.
local LONGEST_SLEEP = { at_first_ms = 1000, ever_ms = 20000, times_waited = 2, ms_a_turn = 50 }
-- A queue is shrinking if its head will be reached in less than this share of the turns ahead.
local SHRINKING = 0.85

-- Returns the start of the hold that the caller waits for, and the latest time at which there will be room. A
-- shared lock comes free when its youngest holder ends, and permits when the oldest holder that is not
-- overdue ends.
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

local function until_this_turn_ends(beat, held, turns, poll, cap)
  local share = turns < SECOND_IN_LINE and BACKOFF.next_in_line / beat.eagerness or BACKOFF.further_back
  local backoff = math.min(cap, math.max(beat.step, (held - beat.usual) * share))
  return held < beat.first_poll and beat.first_poll - held or backoff * (1 - poll.jitter * BACKOFF.jitter)
end

-- Errs on the early side, so that a waiter far back wakes and looks again.
local function until_all_turns_end(beat, held, turns, poll)
  local later_turns, discount = turns - 1, FAR_TURNS.discount + poll.jitter * FAR_TURNS.jitter
  local counted_turns = later_turns - math.max(0, later_turns - FAR_TURNS.trusted) * discount
  local margin = (beat.turn - beat.first_poll) * math.sqrt(later_turns) / 2
  return math.max(0, beat.first_poll - held) + counted_turns * beat.turn - margin
end

local function longest_sleep(turns, poll, cap, room_at)
  local by_time_waited = math.max(LONGEST_SLEEP.at_first_ms, LONGEST_SLEEP.times_waited * poll.waited)
  local by_place = math.max(cap, LONGEST_SLEEP.ms_a_turn * turns)
  local until_room = room_at and turns < SECOND_IN_LINE and room_at - clock.now + 1 or math.huge
  return math.min(LONGEST_SLEEP.ever_ms, by_time_waited, by_place, until_room)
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
-- after the next poll to send its `echo` (or 0), the time `turn_in` which the caller's turn should come, and
-- `is_guess` if that may be at any time.
function schedule.next_poll(lock, ahead, rivals, poll)
  local beat, turns = rhythm.of(lock, rivals, poll), ahead.turns
  local began, room_at = hold_in_the_way(lock, clock.now - beat.usual - beat.leeway)
  local held = clock.now - (began or ahead.first_due or clock.now)
  local affordable = poll.wait / BACKOFF_CAP.polls_a_wait
  local cap = math.min(BACKOFF_CAP.most_ms, math.max(BACKOFF_CAP.least_ms, affordable))

  local this_turn = until_this_turn_ends(beat, held, turns, poll, cap)
  local all_turns = until_all_turns_end(beat, held, turns, poll)
  local sleep = math.min(longest_sleep(turns, poll, cap, room_at), math.max(this_turn, all_turns))

  local plan = { sleep = sleep, echo = 0, turn_in = math.max(sleep, all_turns) }
  if not (ahead.places > 0 and (ahead.is_unsettled or (lock.left and lock.left.is_unsettled))) then
    plan.echo = turns < THIRD_IN_LINE and held < beat.first_poll and beat.echo or 0
    return plan
  end
  local until_head = until_head_of_shrinking_queue(ahead, poll)
  if until_head < SHRINKING * all_turns then
    plan.sleep = math.min(sleep, math.max(beat.step, until_head / 2))
  end
  plan.is_guess = true
  return plan
end

return schedule
