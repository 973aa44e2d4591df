-- Who may hold together. This is all that tells a mutex, a read/write lock and a semaphore apart.
-- Modes are "w" (write), "r" (read) and "p" (permits).
local clock = require("include.clock")
local holders = require("include.holders")
local queue = require("include.queue")

local admission = {}

local WAITERS_COUNTED_EXACTLY = 48

local function fits(turn, want, limit)
  if not turn.mode then
    return true
  end
  return want.mode == turn.mode
    and (want.mode == "r" or (want.mode == "p" and turn.permits + want.permits <= limit))
end

local function enter(turn, want)
  turn.mode, turn.permits = want.mode, turn.permits + want.permits
end

local function turn_under_way(lock)
  local turn = { permits = 0 }
  for _, holder in ipairs(lock.holders) do
    enter(turn, holder)
  end
  turn.permits = turn.permits + lock.crowd.permits
  return turn
end

-- If the holders use the name as a semaphore and the caller does not, or the reverse, this returns the
-- holders' limit (0 for none).
function admission.other_kind(lock, want)
  local holder = lock.holders[1]
  return holder and (holder.limit == 0) ~= (want.limit == 0) and holder.limit
end

-- The smallest limit among the caller and the holders, who are stored with the smallest first.
local function limit_for(lock, want)
  return math.min(want.limit, (lock.holders[1] or want).limit)
end

-- A waiter with a limit of 2 would starve while callers with the holders' limit of 5 kept coming. The queue
-- has no field for a limit, so the waiter reserves the 3 permits of difference as well as its own.
function admission.permits_reserved(lock, want)
  return want.permits + (lock.holders[1] or want).limit - limit_for(lock, want)
end

-- Whether the caller fits beside the holders, and beside every waiter ahead that it may not pass.
local function fits_at(lock, want, position)
  local turn, limit = turn_under_way(lock), limit_for(lock, want)
  for ahead = 0, position - 1 do
    if not fits(turn, want, limit) then
      return false
    end
    local waiter = queue.waiter_at(lock, ahead)
    if waiter.blocks then
      if not fits(turn, waiter, limit) then
        return false
      end
      enter(turn, waiter)
    end
  end
  return fits(turn, want, limit)
end

function admission.admits(lock, want, position)
  return holders.leave_room(lock, fits_at, want, position)
end

-- For a caller that is not admitted: groups the holders and the waiters ahead into `turns`, and counts those
-- that end before its own starts. `places` counts the waiters, and the other fields describe them.
function admission.ahead(lock, want, position)
  local turn, limit, ahead = turn_under_way(lock), limit_for(lock, want), { turns = 0, places = 0 }
  for index = 0, position - 1 do
    if ahead.turns > 0 and ahead.places >= WAITERS_COUNTED_EXACTLY then
      local places = ahead.places + position - index
      ahead.turns, ahead.places = ahead.turns * places / ahead.places, places
      return ahead
    end
    local waiter = queue.waiter_at(lock, index)
    if waiter.blocks or waiter.due + queue.LATENESS_MS > clock.now then
      if not fits(turn, waiter, limit) then
        turn = { permits = 0 }
        ahead.turns = ahead.turns + 1
      end
      enter(turn, waiter)
      ahead.places, ahead.first_due = ahead.places + 1, math.min(ahead.first_due or waiter.due, waiter.due)
      ahead.first_arrival = ahead.first_arrival or waiter.arrival
      ahead.is_unsettled = ahead.is_unsettled or waiter.is_unsettled
    end
  end
  local share_of_turn = want.mode == "p" and turn.permits / limit or 0
  ahead.turns = math.max(1, ahead.turns + (fits(turn, want, limit) and share_of_turn or 1))
  return ahead
end

return admission
