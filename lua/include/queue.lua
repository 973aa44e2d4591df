-- Waiters in arrival order. Entries have a fixed width, so a script parses only the ones it needs.
local clock = require("include.clock")

local queue = { NEVER = 9999999999999, LATENESS_MS = 50 }

local WAITER_WIDTH = 83 -- "#", id (32), arrival (16), due (13), passable from (13), mode (1), permits (7)
local LIVENESS_MS = 1000
-- When a waiter gives up, those behind it become unsettled: their turn may come before their next poll. An
-- entry has no field for that, so it is a special "passable from" time: long past, or never for a fair one.
local UNSETTLED = "0000000000001"
local UNSETTLED_FAIR = "9999999999998"

local function waiter_field(lock, position, first, last)
  return lock.queue:sub(position * WAITER_WIDTH + first, position * WAITER_WIDTH + last)
end

local function arrival_at(lock, position)
  return tonumber(waiter_field(lock, position, 34, 49))
end

local function due_at(lock, position)
  return tonumber(waiter_field(lock, position, 50, 62))
end

function queue.length(lock)
  return #lock.queue / WAITER_WIDTH
end

-- Positions count from 0. A waiter that `blocks` may not be passed.
function queue.waiter_at(lock, position)
  local passable_from = waiter_field(lock, position, 63, 75)
  return {
    arrival = arrival_at(lock, position),
    mode = waiter_field(lock, position, 76, 76),
    permits = tonumber(waiter_field(lock, position, 77, 83)),
    due = due_at(lock, position),
    blocks = tonumber(passable_from) > clock.now,
    is_unsettled = passable_from == UNSETTLED or passable_from == UNSETTLED_FAIR,
  }
end

function queue.last_arrival(lock)
  return lock.queue == "" and 0 or arrival_at(lock, queue.length(lock) - 1)
end

-- An unsettled waiter keeps its place, but others may pass it while it sleeps, unless it is fair.
local function unsettled(entry)
  local mark = entry:sub(63, 75) >= UNSETTLED_FAIR and UNSETTLED_FAIR or UNSETTLED
  return entry:sub(1, 62) .. mark .. entry:sub(76)
end

-- Drops every dead waiter at once. `sweep_at` spares most scripts the walk.
function queue.sweep(lock)
  if clock.now < lock.sweep_at then
    return
  end
  local alive = {}
  lock.sweep_at = clock.now + LIVENESS_MS
  for position = 0, queue.length(lock) - 1 do
    local dead_at = due_at(lock, position) + LIVENESS_MS
    if dead_at > clock.now then
      local entry = waiter_field(lock, position, 1, WAITER_WIDTH)
      alive[#alive + 1] = #alive < position and unsettled(entry) or entry
      lock.sweep_at = math.min(lock.sweep_at, dead_at)
    end
  end
  lock.queue = table.concat(alive)
end

-- Returns the waiter and its position, if it was there.
function queue.leave(lock, id)
  local at = lock.queue:find("#" .. id, 1, true)
  if at then
    local position = (at - 1) / WAITER_WIDTH
    local waiter = queue.waiter_at(lock, position)
    lock.queue = lock.queue:sub(1, at - 1) .. lock.queue:sub(at + WAITER_WIDTH)
    return waiter, position
  end
end

-- Unsettles all the waiters behind a position, whose waiter has left without the lock.
function queue.give_way(lock, position)
  local entries = { lock.queue:sub(1, position * WAITER_WIDTH) }
  for behind = position, queue.length(lock) - 1 do
    entries[#entries + 1] = unsettled(waiter_field(lock, behind, 1, WAITER_WIDTH))
  end
  lock.queue = table.concat(entries)
end

-- Ids break ties, so that two waiters stand in the same order on every name that they share.
function queue.position_for(lock, arrival, id)
  local low, high = 0, queue.length(lock)
  while low < high do
    local middle = math.floor((low + high) / 2)
    local other = arrival_at(lock, middle)
    if other < arrival or (other == arrival and waiter_field(lock, middle, 2, 33) < id) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

function queue.join(lock, position, waiter, due, passable_from)
  local times = string.format("%016.0f%013.0f%013.0f", waiter.arrival, due, passable_from)
  local entry = "#" .. waiter.id .. times .. waiter.mode .. string.format("%07.0f", waiter.permits)
  lock.queue = lock.queue:sub(1, position * WAITER_WIDTH)
    .. entry
    .. lock.queue:sub(position * WAITER_WIDTH + 1)
end

return queue
