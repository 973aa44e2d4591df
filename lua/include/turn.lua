-- One poll for a lock, after `hold.load`: takes every name, or keeps the caller's place in every queue.
--
-- ARGS     mode: text              "w", "r" or "p"
--          permits: number
--          limit: number
--          ttl_ms: number
--          label: text
--          fair: flag
--          arrival: number         as the first poll was told, or 0
--          first_places: number    the places ahead at the first poll, or 0
--          proposed_token: number  so that a quorum's nodes may agree at once, or 0
--          wait_ms: number
--          waited_ms: number
--          least_sleep_ms: number  the shortest sleep that the caller can afford
--          round_trip_ms: number   0 if unknown
--          jitter: number          from 0 to 1
--          polls: number           so far, with this one
--          is_last: flag           a refusal takes the caller out of the queue
--          owns_id: flag           the last poll's refusal also bars the id from winning later
-- Replies  held <token> <now> <expiry> <since>
--          refused <ms until the next poll> <ms from that to a second, or 0> <arrival> <places ahead>
--                  <the label of a holder in the way> <the position of its name> <ms that it has held>
--                  <ms after which a new call is worth making>
--                  <1 if the caller is to note that name as stuck>
--          full
--          other-limit <the holders' limit>
--          lost <reason>, if this id has held the lock and no longer does
local admission = require("include.admission")
local alarm = require("include.alarm")
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local queue = require("include.queue")
local record = require("include.record")
local schedule = require("include.schedule")
local text = require("include.text")

local turn = {}

local waiter = { id = hold.id, mode = ARGS.mode, permits = ARGS.permits, limit = ARGS.limit }
local POLL = {
  wait = ARGS.wait_ms,
  waited = ARGS.waited_ms,
  round_trip = ARGS.round_trip_ms,
  jitter = ARGS.jitter,
  count = ARGS.polls,
  first_places = ARGS.first_places,
}
local UNKNOWN_ROUND_TRIP_MS = 200

-- Takes the caller out of every queue and works out where it belongs, under one arrival number for all names.
local function find_places()
  local newest = clock.micros
  waiter.arrival = ARGS.arrival > 0 and ARGS.arrival
  for _, lock in ipairs(hold.locks) do
    queue.sweep(lock)
    lock.left = queue.leave(lock, hold.id)
    waiter.arrival = waiter.arrival or (lock.left and lock.left.arrival)
    newest = math.max(newest, queue.last_arrival(lock) + 1)
  end
  -- A caller that has waited in its own process takes the place that it would have had here.
  if not waiter.arrival and ARGS.waited_ms >= 1 then
    waiter.arrival = math.floor(clock.micros - ARGS.waited_ms * 1000)
  end
  waiter.arrival = waiter.arrival or newest
  for _, lock in ipairs(hold.locks) do
    lock.position = queue.position_for(lock, waiter.arrival, hold.id)
  end
end

local function has_free_entry(lock)
  return holders.count(lock) + queue.length(lock) < record.MOST_ENTRIES
end

-- A holds x and needs y, while B waits for both. If B kept its place on y, neither could finish. So B may be
-- passed on y from the time that this returns: at once if A took x before B came, and otherwise when A has
-- held for as long as B had waited by then. That grows with each caller who cuts in, so B cannot starve.
local function yields_from(own_lock, blocked_locks)
  local from = queue.NEVER
  for _, lock in ipairs(blocked_locks) do
    local oldest = lock.holders[1]
    if oldest and lock ~= own_lock then
      from = math.min(from, math.max(0, 2 * oldest.since - math.floor(waiter.arrival / 1000)))
    end
  end
  return from
end

-- Takes the caller out of the queues for good, and returns `reply`.
local function give_up(reply)
  for _, lock in ipairs(hold.locks) do
    local was_queued, position = queue.leave(lock, hold.id)
    if was_queued or lock.left then
      queue.give_way(lock, position or lock.position)
    end
  end
  if ARGS.owns_id then
    hold.finish("abandoned")
  end
  hold.save()
  return reply
end

-- What stands in the caller's way: the `locks` that do not admit it, the first `holder` there and the
-- `position` of its name, and the `plan` and `places` of the longest wait. Or else a `refusal` that no wait
-- would change.
local function find_obstacles()
  local found = { locks = {}, plan = { sleep = 0, echo = 0, turn_in = 0 }, places = 0 }
  for position, lock in ipairs(hold.locks) do
    local is_full = not holders.leave_room(lock, has_free_entry)
    local is_admitted = admission.admits(lock, waiter, lock.position)
    local other_limit = admission.other_kind(lock, waiter)
    if other_limit or is_full then
      return { refusal = other_limit and { "other-limit", other_limit } or { "full" } }
    elseif not is_admitted then
      found.locks[#found.locks + 1] = lock
      if not found.holder then
        found.holder, found.position = lock.holders[1], position
      end
      local ahead = admission.ahead(lock, waiter, lock.position)
      local plan = schedule.next_poll(lock, ahead, queue.length(lock), POLL)
      -- A guess on one name makes the whole plan a guess.
      local is_longer = plan.is_guess == found.plan.is_guess and plan.sleep >= found.plan.sleep
      if is_longer or (plan.is_guess and not found.plan.is_guess) then
        found.plan, found.places = plan, ahead.places
      end
    end
  end
  return found
end

-- A parked hold lasts as long as its ticket, and a live one is likely to last about as long as it has so far.
local function retry_after(obstacles)
  local ms = obstacles.plan.turn_in
  for _, lock in ipairs(obstacles.locks) do
    local holder = lock.holders[1]
    if holder and holder.mode ~= "p" then
      local left = holder.expiry - clock.now
      ms = math.max(ms, holder.ids:sub(1, 1) == "!" and left or math.min(left, clock.now - holder.since))
    end
  end
  return ms
end

local function refusal_for(obstacles)
  local plan, holder = obstacles.plan, obstacles.holder or { label = "", since = clock.now }
  local sounds_alarm = ARGS.is_last and alarm.falls_to_caller(hold.locks[obstacles.position], holder)
  return text.reply({
    text.reply({ "refused", plan.sleep, plan.echo, waiter.arrival, obstacles.places }),
    text.reply({ holder.label, obstacles.position or 0, clock.now - holder.since, retry_after(obstacles) }),
    sounds_alarm and 1 or 0,
  })
end

local function due_after(sleep)
  return clock.now + math.max(POLL.round_trip, math.min(sleep, POLL.wait - POLL.waited))
end

-- The lock is not kept idle for a caller that cannot tell when its turn is, or cannot afford to poll for it.
local function late_from(plan)
  if ARGS.fair then
    return queue.NEVER
  end
  local round_trip = POLL.round_trip > 0 and POLL.round_trip or UNKNOWN_ROUND_TRIP_MS
  return plan.is_guess and 0 or due_after(plan.sleep) + round_trip + queue.LATENESS_MS
end

local function keep_places(obstacles)
  local due = due_after(math.max(obstacles.plan.sleep, ARGS.least_sleep_ms))
  for _, lock in ipairs(hold.locks) do
    local permits = admission.permits_reserved(lock, waiter)
    local entry = { id = hold.id, arrival = waiter.arrival, mode = waiter.mode, permits = permits }
    local passable_from = math.min(late_from(obstacles.plan), yields_from(lock, obstacles.locks))
    queue.join(lock, lock.position, entry, due, passable_from)
  end
  hold.save()
end

local function grant()
  hold.grant(waiter, ARGS.ttl_ms, ARGS.label, ARGS.proposed_token)
  hold.save()
  return hold.reply_held()
end

-- An `objection` is the script's own reply for a caller that must not take the lock.
function turn.ask(objection)
  if not (hold.is_in_use or hold.outcome or objection) then
    return grant()
  elseif hold.own() then
    return hold.reply_held()
  end
  if objection then
    return give_up(objection)
  end
  -- A repeat of the last poll finds the receipt that the first copy left, and is refused like it.
  local is_repeated_refusal = hold.outcome == "abandoned" and ARGS.is_last
  for _, lock in ipairs(hold.locks) do
    if holders.find(lock, hold.id) or (hold.outcome and not is_repeated_refusal) then
      return hold.reply_lost()
    end
  end

  find_places()
  local obstacles = find_obstacles()
  if obstacles.refusal then
    return give_up(text.reply(obstacles.refusal))
  elseif #obstacles.locks == 0 and not is_repeated_refusal then
    return grant()
  elseif ARGS.is_last then
    return give_up(refusal_for(obstacles))
  end
  keep_places(obstacles)
  return refusal_for(obstacles)
end

return turn
