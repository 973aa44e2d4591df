-- Takes permits if the last `per_ms` has room for them. The log has one member for each grant, scored by its
-- time in microseconds: "<permits granted before it> <and with it>". So two members give a window's total.
--
-- KEYS     log, receipt
-- ARGS     limit: number
--          per_ms: number
--          permits: number
--          keeps_refusal: flag  an earlier try may still be on its way
-- Replies  allowed <permits left>
--          refused <permits left> <ms until there is room>
local clock = require("include.clock")
local replay = require("include.replay")
local text = require("include.text")

local log = KEYS[1]

-- Running totals wrap around before they could lose a digit.
local WRAP = 1e15

-- Grants that have left the window stay until they fill the log's head, so that few calls pay to clear them.
local HEAD = 16
local MOST_CLEARED = 1000

local head = {}

local function read_grants(first, last)
  local found = redis.call("ZRANGE", log, text.number(first), text.number(last), "WITHSCORES")
  local grants = {}
  for index = 1, #found, 2 do
    local before, after = found[index]:match("^(%d+) (%d+)$")
    grants[#grants + 1] =
      { before = tonumber(before), after = tonumber(after), at = tonumber(found[index + 1]) }
  end
  return grants
end

local function grant_at(rank)
  return head[rank + 1] or read_grants(rank, rank)[1]
end

-- Returns the rank of the window's oldest grant, that grant if there is one, and the log's newest.
local function find_window()
  local start = clock.micros - ARGS.per_ms * 1000
  head = read_grants(0, HEAD - 1)
  local newest = #head < HEAD and (head[#head] or { after = 0, at = 0 }) or grant_at(-1)
  for index, grant in ipairs(head) do
    if grant.at >= start then
      return index - 1, grant, newest
    end
  end
  if #head < HEAD then
    return #head, nil, newest
  end
  local expired = redis.call("ZCOUNT", log, "-inf", text.number(start - 1))
  local cleared = redis.call("ZREMRANGEBYRANK", log, "0", text.number(math.min(expired, MOST_CLEARED) - 1))
  head = {}
  return expired - cleared, grant_at(expired - cleared), newest
end

local function permits_in(first, last)
  return (last.after - first.before) % WRAP
end

-- The first grant whose leaving the window frees `needed` permits. Each holds at least one.
local function freeing(rank, oldest, needed)
  if permits_in(oldest, oldest) >= needed then
    return oldest
  end
  local low, high, found = rank + 1, rank + needed - 1, nil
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
  local rank, oldest, newest = find_window()
  local left = ARGS.limit - (oldest and permits_in(oldest, newest) or 0)

  if ARGS.permits > left then
    local room_in = (freeing(rank, oldest, ARGS.permits - left).at - clock.micros) / 1000 + ARGS.per_ms
    -- With a receipt for each refusal, a flood could fill the database.
    return text.reply({ "refused", math.max(0, left), math.floor(room_in) + 1 }), not ARGS.keeps_refusal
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
