-- Who may hold together. This is all that tells a mutex, a read/write lock and a semaphore apart.
-- Modes are "w" (write), "r" (read) and "p" (permits).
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

-- Returns the live holders' limit (0 for none) if it is not the caller's.
function admission.other_limit(lock, want)
  local holder = lock.holders[1]
  return holder and holder.limit ~= want.limit and holder.limit
end

-- Groups the holders and the waiters ahead into turns, and returns how many end before the caller's starts:
-- 0 admits it. Also returns when the turn under way began or, if nobody holds yet, is due to begin.
function admission.turns_ahead(lock, want, position)
  local turn, turns, began = { permits = 0 }, 0, nil
  for _, holder in ipairs(lock.holders) do
    enter(turn, holder)
    -- Permits come free with the oldest holder; a shared lock, with the youngest.
    began = (holder.mode == "p" and math.min or math.max)(began or holder.since, holder.since)
  end
  for ahead = 0, position - 1 do
    if turns > 0 and ahead >= WAITERS_COUNTED_EXACTLY then
      return turns * position / ahead, began
    end
    local waiter = queue.blocker_at(lock, ahead)
    if waiter then
      if not fits(turn, waiter, want.limit) then
        turn, turns = { permits = 0 }, turns + 1
      end
      enter(turn, waiter)
      began = began or waiter.due
    end
  end
  if not fits(turn, want, want.limit) then
    return turns + 1, began
  end
  return turns > 0 and want.mode == "p" and turns + turn.permits / want.limit or turns, began
end

return admission
