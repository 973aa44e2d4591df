-- Takes permits if the last `per_ms` has room for them. The log has one member for each grant, scored by its
-- time in microseconds: "<permits granted before it> <and with it>". So two members give a window's total.
--
-- KEYS     log, receipt
-- ARGS     limit: number
--          per_ms: number
--          permits: number
-- Replies  allowed <permits left>
--          refused <permits left> <ms until there is room>
local clock = require("include.clock")
local replay = require("include.replay")
local text = require("include.text")

local log = KEYS[1]

-- Running totals wrap around before they could lose a digit.
local WRAP = 1e15

local function grant_at(rank)
  local found = redis.call("ZRANGE", log, text.number(rank), text.number(rank), "WITHSCORES")
  if found[1] then
    local before, after = found[1]:match("^(%d+) (%d+)$")
    return { before = tonumber(before), after = tonumber(after), at = tonumber(found[2]) }
  end
end

local function permits_in(first, last)
  return (last.after - first.before) % WRAP
end

-- The first grant whose leaving the window frees `needed` permits. Each holds at least one.
local function freeing(oldest, needed)
  if permits_in(oldest, oldest) >= needed then
    return oldest
  end
  local low, high, found = 1, needed - 1, nil
  while low <= high do
    local middle = math.floor((low + high) / 2)
    local grant = grant_at(middle)
    if grant and permits_in(oldest, grant) < needed then
      low = middle + 1
    else
      found, high = grant or found, middle - 1
    end
  end
  return found
end

return replay.once(function()
  redis.call("ZREMRANGEBYSCORE", log, "-inf", text.number(clock.micros - ARGS.per_ms * 1000 - 1))
  local oldest = grant_at(0)
  local newest = oldest and grant_at(-1) or { after = 0, at = 0 }
  local left = ARGS.limit - (oldest and permits_in(oldest, newest) or 0)

  if ARGS.permits > left then
    local room_in = (freeing(oldest, ARGS.permits - left).at - clock.micros) / 1000 + ARGS.per_ms
    -- With a receipt for each refusal, a flood could fill the database.
    return text.reply({ "refused", math.max(0, left), math.floor(room_in) + 1 }), true
  end
  local at = math.max(clock.micros, newest.at + 1)
  redis.call(
    "ZADD",
    log,
    text.number(at),
    text.join({ newest.after, (newest.after + ARGS.permits) % WRAP }, " ")
  )
  redis.call("PEXPIRE", log, text.number(ARGS.per_ms + (at - clock.micros) / 1000 + 1000))
  return text.reply({ "allowed", left - ARGS.permits })
end)
