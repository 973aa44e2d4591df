-- One poll for a lock: takes every name, or keeps the caller's place in every name's queue.
--
-- KEYS     records..., receipt
-- ARGS     mode: text             "w", "r" or "p"
--          permits: number
--          limit: number
--          ttl_ms: number
--          label: text
--          fair: flag
--          arrival: number        as an earlier poll was told, or 0
--          wait_ms: number
--          waited_ms: number
--          round_trip_ms: number  0 if unknown
--          jitter: number         from 0 to 1
--          polls: number          so far, with this one
--          is_last: flag          a refusal takes the caller out of the queue
--          owns_id: flag          that refusal also bars its id from winning later
-- Replies  held <token> <now> <expiry> <since>
--          refused <ms until the next poll> <arrival>
--          full
--          other-limit <the holders' limit>
--          lost <reason>, if this id has held the lock and no longer does
local admission = require("include.admission")
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local pace = require("include.pace")
local queue = require("include.queue")
local record = require("include.record")
local text = require("include.text")

local waiter = { id = hold.id, mode = ARGS.mode, permits = ARGS.permits, limit = ARGS.limit }
local poll = {
  wait = ARGS.wait_ms,
  waited = ARGS.waited_ms,
  round_trip = ARGS.round_trip_ms,
  jitter = ARGS.jitter,
  count = ARGS.polls,
}

local NEVER = 9999999999999
local LATENESS_MS = 50
local UNKNOWN_ROUND_TRIP_MS = 200

-- Takes the caller out of every queue and works out where it belongs, under one arrival number for all names.
local function find_places()
  local newest = clock.micros
  waiter.arrival = ARGS.arrival > 0 and ARGS.arrival
  for _, lock in ipairs(hold.locks) do
    queue.sweep(lock)
    waiter.arrival = queue.leave(lock, hold.id) or waiter.arrival
    newest = math.max(newest, queue.last_arrival(lock) + 1)
  end
  waiter.arrival = waiter.arrival or newest
  for _, lock in ipairs(hold.locks) do
    lock.position = queue.position_for(lock, waiter.arrival, hold.id)
  end
end

-- The holder of one name may need another before it can finish, so a waiter for both must let it by. It does
-- so once that holder has held for as long as the waiter had waited before it: at once for a holder that came
-- first, and ever later for those that keep cutting in, so the waiter cannot starve.
local function yields_from(own_lock, blocked_locks)
  local from = NEVER
  for _, lock in ipairs(blocked_locks) do
    local oldest = lock.holders[1]
    if oldest and lock ~= own_lock then
      from = math.min(from, math.max(0, 2 * oldest.since - math.floor(waiter.arrival / 1000)))
    end
  end
  return from
end

local function refuse(reply)
  if ARGS.owns_id then
    hold.finish("abandoned")
  end
  hold.save()
  return text.reply(reply)
end

hold.load()
if hold.own() then
  return hold.reply_held()
end
-- A repeat of the last poll finds the receipt that the first copy left, and is refused like it.
local is_repeated_refusal = hold.outcome == "abandoned" and ARGS.is_last
for _, lock in ipairs(hold.locks) do
  if holders.find(lock, hold.id) or (hold.outcome and not is_repeated_refusal) then
    return hold.reply_lost()
  end
end

find_places()
local blocked_locks, delay = {}, 0
for _, lock in ipairs(hold.locks) do
  local other_limit = admission.other_limit(lock, waiter)
  if other_limit then
    return refuse({ "other-limit", other_limit })
  elseif #lock.holders + queue.length(lock) >= record.MOST_ENTRIES then
    return refuse({ "full" })
  end
  local turns, began = admission.turns_ahead(lock, waiter, lock.position)
  if turns > 0 then
    blocked_locks[#blocked_locks + 1] = lock
    delay = math.max(delay, pace.next_poll(lock, turns, began, queue.length(lock), poll))
  end
end

if #blocked_locks == 0 and not is_repeated_refusal then
  hold.grant(waiter, ARGS.ttl_ms, ARGS.label)
  hold.save()
  return hold.reply_held()
elseif ARGS.is_last then
  return refuse({ "refused", delay, waiter.arrival })
end

local round_trip = poll.round_trip > 0 and poll.round_trip or UNKNOWN_ROUND_TRIP_MS
local due = clock.now + math.max(poll.round_trip, math.min(delay, poll.wait - poll.waited))
local late_from = ARGS.fair and NEVER or due + round_trip + LATENESS_MS
for _, lock in ipairs(hold.locks) do
  queue.join(lock, lock.position, waiter, due, math.min(late_from, yields_from(lock, blocked_locks)))
end
hold.save()
return text.reply({ "refused", delay, waiter.arrival })
