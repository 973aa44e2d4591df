-- When in one hold the next in line polls, given the lock's pace. Times count from the start of that hold.
local pace = require("include.pace")

local rhythm = {}

local LEAST_ASSUMED_HOLD_MS, LEAST_STEP_MS = 30, 8
local EAGER_POLLS, MOST_EAGERNESS = 20, 2
local IDLE_STEPS_A_TURN = 0.2
-- In spreads: when most holds have not yet ended, when most have, and when one is overdue.
local EARLY_END, LATE_END, OVERDUE = -1.5, 1.4, 2
-- For a pair of polls. `steady` is a share of the usual hold, and the three after it are in spreads.
local PAIR = { least_rivals = 8, steady = 1 / 12, first_poll = 0.3, echo = 1.7, turn = 1.2 }

-- Gives the `first_poll`, the `echo` from that to a second (or 0), the `step` between later ones, and the
-- length of a `turn`, which is a hold and the idle time after it.
function rhythm.of(lock, rivals, poll)
  local learnt, learnt_spread = pace.read(lock)
  local usual = learnt or math.max(LEAST_ASSUMED_HOLD_MS, poll.round_trip)
  local spread = learnt_spread or usual * pace.ASSUMED_SPREAD
  -- Idle time costs a crowd more, so its waiters poll more often while they can spare the subrequests.
  local eagerness = poll.count <= EAGER_POLLS and math.min(MOST_EAGERNESS, math.sqrt(1 + rivals)) or 1
  -- A hold includes its holder's round trip, so a round trip longer than the usual hold is an outlier.
  local step = math.max(LEAST_STEP_MS, math.min(poll.round_trip, usual), spread / eagerness)
  local beat = { usual = usual, leeway = OVERDUE * spread, eagerness = eagerness, step = step, echo = 0 }

  local varies_within_round_trip = spread > usual * PAIR.steady and 2 * spread < poll.round_trip
  if rivals >= PAIR.least_rivals and eagerness > 1 and varies_within_round_trip then
    -- Two polls that overlap meet the end of such holds sooner than one can.
    beat.first_poll, beat.echo = usual + PAIR.first_poll * spread, PAIR.echo * spread
    beat.turn = usual + PAIR.turn * spread
  else
    -- Steady holds are met with one poll just after they end; varied ones with a poll every step.
    local likely_end = math.min(usual + LATE_END * spread, usual + EARLY_END * spread + step)
    beat.first_poll = math.max(step / 2, likely_end)
    beat.turn = math.max(beat.first_poll, usual + step * IDLE_STEPS_A_TURN)
  end
  return beat
end

return rhythm
