-- A rate limiter's log, which is the first of KEYS. It has one member for each grant, scored by its time in
-- microseconds: "<permits granted before it> <and with it>". So two members give a window's total.
-- During a large refund the totals may have a gap between two grants, which rate-refund.lua explains.
-- A refund names its grant by that time, so no two grants may ever have the same one.
--
-- ARGS     limit: number
--          per_ms: number
local clock = require("include.clock")
local text = require("include.text")

local window = {}

local log = KEYS[1]

-- Running totals wrap around before they could lose a digit.
local WRAP = 1e15

-- Expired grants are cleared only once this many have built up, so that few calls pay for clearing.
local HEAD = 16
local MOST_CLEARED = 1000

local head = {}

function window.grants(first, last)
  local found = redis.call("ZRANGE", log, text.number(first), text.number(last), "WITHSCORES")
  local grants = {}
  for index = 1, #found, 2 do
    local before, after = found[index]:match("^(%d+) (%d+)$")
    grants[#grants + 1] = {
      rank = first + #grants,
      member = found[index],
      before = tonumber(before),
      after = tonumber(after),
      at = tonumber(found[index + 1]),
    }
  end
  return grants
end

function window.grant_at(rank)
  return head[rank + 1] or window.grants(rank, rank)[1]
end

function window.member(before, after)
  return text.join({ before % WRAP, after % WRAP }, " ")
end

function window.permits_in(first, last)
  return (last.after - first.before) % WRAP
end

-- Returns the window's oldest grant, if there is one, and the log's newest.
local function find_ends()
  local start = clock.micros - ARGS.per_ms * 1000
  head = window.grants(0, HEAD - 1)
  local newest = #head < HEAD and (head[#head] or { after = 0, at = 0 }) or window.grant_at(-1)
  for _, grant in ipairs(head) do
    if grant.at >= start then
      return grant, newest
    end
  end
  if #head < HEAD then
    return nil, newest
  end
  local expired = redis.call("ZCOUNT", log, "-inf", text.number(start - 1))
  local cleared = redis.call("ZREMRANGEBYRANK", log, "0", text.number(math.min(expired, MOST_CLEARED) - 1))
  head = {}
  return window.grant_at(expired - cleared), newest
end

-- Returns the permits left, which is below 0 after the limit was lowered, and the two ends.
function window.read()
  local oldest, newest = find_ends()
  return ARGS.limit - (oldest and window.permits_in(oldest, newest) or 0), oldest, newest
end

-- The first grant whose expiry frees `needed` permits. Each grant has at least one, which bounds the search.
local function freeing(oldest, needed)
  if window.permits_in(oldest, oldest) >= needed then
    return oldest
  end
  local low, high, found = oldest.rank + 1, oldest.rank + needed - 1, nil
  while low <= high do
    local middle = math.floor((low + high) / 2)
    local grant = window.grant_at(middle)
    if grant and window.permits_in(oldest, grant) < needed then
      low = middle + 1
    else
      found, high = grant or found, middle - 1
    end
  end
  return found
end

-- More permits than the limit are never free. Their caller is told a whole window, so that it does not spin.
function window.ms_until_room(permits, left, oldest)
  if permits > ARGS.limit then
    return ARGS.per_ms
  end
  return math.floor((freeing(oldest, permits - left).at - clock.micros) / 1000 + ARGS.per_ms) + 1
end

-- Call this when grants up to the time `at` are removed. If the clock has not passed that time, as on a
-- fake clock, the second of KEYS keeps a later grant from taking it. `last` is that key's value.
function window.retire(at, last)
  if at >= clock.micros and at > tonumber(last or 0) then
    redis.call("SET", KEYS[2], text.number(at), "PX", text.number((at - clock.micros) / 1000 + 60000))
  end
end

return window
