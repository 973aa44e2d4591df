-- How long a waiter should sleep, learnt from how long this lock is usually held.
local clock = require("include.clock")
local text = require("include.text")

local pace = {}

function pace.learn(lock, held)
  local usual = tonumber(lock.pace)
  if not usual then
    usual = math.min(held, 50)
  elseif held < usual / 4 then
    usual = usual / 2
  else
    usual = usual + 0.2 * (math.min(held, 2 * usual + 5) - usual)
  end
  lock.pace = text.number(usual)
end

function pace.expected_wait(lock, turns, began, poll)
  local usual = tonumber(lock.pace) or poll.round_trip
  local held = clock.now - began
  local expected = math.max(0, 1.15 * usual - held) + (turns - 1) * usual
  local cap = math.min(5000, math.max(1000, poll.wait / 20))
  local backoff = math.min(cap, math.max(10, 0.4 * (held - usual)))
  return math.min(
    math.max(expected * (turns > 1 and 1 - 0.1 * poll.jitter or 1), backoff * (1 - 0.1 * poll.jitter)),
    math.max(1000, 2 * poll.waited),
    10000
  )
end

return pace
