-- Writes one entry if the map has room for it, and clears out some that have expired.
--
-- KEYS     values, expiries, order, receipt
-- ARGS     field: text
--          ttl_ms: number  0 for none
--          value: text
-- Replies  set
--          full
local clock = require("include.clock")
local map = require("include.map")
local replay = require("include.replay")
local text = require("include.text")

-- Upstash's limit is 100 MB, by a measure that it does not give.
local MOST_BYTES = 75e6
-- Enough for the smallest entries to make room for the largest.
local MOST_SWEEPS = 26

-- The map's total with an entry of this size, or false if the entry would take the map past its limit.
local function total_with(size)
  local sizes, total = map.sizes({ ARGS.field })
  local growth = size - tonumber(sizes[1] or "0")
  return (growth <= 0 or total + growth <= MOST_BYTES) and total + growth
end

-- Drops the sizes of entries that 0.1.0 removed. Each call checks the next stretch of the hash.
local function forget_removed()
  local cursor = redis.call("HGET", map.values, map.CURSOR) or "0"
  local found = redis.call("HSCAN", map.values, cursor, "MATCH", "#*", "COUNT", text.number(map.BATCH))
  redis.call("HSET", map.values, map.CURSOR, found[1])
  local fields = {}
  for index = 1, math.min(#found[2], 4 * map.BATCH), 2 do
    fields[#fields + 1] = found[2][index]:sub(2)
  end
  local _, dead = map.sort_out(fields)
  map.remove(dead)
end

local function make_room(size)
  for _ = 1, MOST_SWEEPS do
    if not map.sweep(map.BATCH) then
      break
    end
    local total = total_with(size)
    if total then
      return total
    end
  end
  forget_removed()
  return total_with(size)
end

return replay.once(function()
  local expiry = text.number(ARGS.ttl_ms > 0 and clock.now + ARGS.ttl_ms or map.NEVER)
  local stored = expiry .. " " .. ARGS.value
  local size = map.size_of(ARGS.field, #stored)
  map.sweep()
  local total = total_with(size) or make_room(size)
  if not total then
    return "full"
  end
  local notes = { "#" .. ARGS.field, text.number(size), map.TOTAL, text.number(total) }
  redis.call("HSET", map.values, ARGS.field, stored, unpack(notes))
  if redis.call("ZADD", map.expiries, expiry, ARGS.field) == 1 then
    redis.call("ZADD", map.order, "0", ARGS.field)
  end
  map.fit_life()
  return "set"
end)
