-- A map whose entries expire one by one. Scripts that use it start their KEYS with:
--   a hash of "<expiry> <value>", the same fields scored by expiry, and the same fields in order of name
-- The hash also has each entry's size under "#<field>", and their sum. No entry's field has "#" or "!" in it.
local clock = require("include.clock")
local text = require("include.text")

local map = {
  values = KEYS[1],
  expiries = KEYS[2],
  order = KEYS[3],
  NEVER = 9999999999999,
  TOTAL = "!bytes",
  CURSOR = "!cursor",
  BATCH = 1000,
}

function map.live_value(stored)
  local expiry, value_at = (stored or "0 "):match("^(%d+) ()")
  return tonumber(expiry) > clock.now and stored:sub(value_at)
end

-- What an entry takes in the hash, with the note of its size.
function map.size_of(field, stored_bytes)
  return 2 * #field + stored_bytes + 24
end

-- Returns the entries' noted sizes and the map's total. An entry that 0.1.0 stored has no noted size.
function map.sizes(fields)
  local names = {}
  for index, field in ipairs(fields) do
    names[index] = "#" .. field
  end
  local sizes = redis.call("HMGET", map.values, map.TOTAL, unpack(names))
  return sizes, tonumber(table.remove(sizes, 1) or "0")
end

-- Parts the fields into those that are live, and those that have expired or are gone.
function map.sort_out(fields)
  local live, dead = {}, {}
  for index, expiry in ipairs(#fields > 0 and redis.call("ZMSCORE", map.expiries, unpack(fields)) or {}) do
    table.insert(tonumber(expiry or "0") > clock.now and live or dead, fields[index])
  end
  return live, dead
end

function map.remove(fields)
  if #fields == 0 then
    return
  end
  local sizes, total = map.sizes(fields)
  local names, freed = {}, 0
  for index, field in ipairs(fields) do
    names[2 * index - 1], names[2 * index] = field, "#" .. field
    freed = freed + tonumber(sizes[index] or "0")
  end
  if freed >= total then
    names[#names + 1], names[#names + 2] = map.TOTAL, map.CURSOR
  end
  redis.call("HDEL", map.values, unpack(names))
  redis.call("ZREM", map.expiries, unpack(fields))
  redis.call("ZREM", map.order, unpack(fields))
  if freed > 0 and freed < total then
    redis.call("HSET", map.values, map.TOTAL, text.number(total - freed))
  end
end

-- Clears out up to `most` (100) expired entries, and returns whether there were any.
function map.sweep(most)
  local now, count = text.number(clock.now), text.number(most or 100)
  local expired = redis.call("ZRANGEBYSCORE", map.expiries, "-inf", now, "LIMIT", "0", count)
  map.remove(expired)
  return #expired > 0
end

-- The keys end with the last entry, so a map that nobody touches again leaves nothing behind.
function map.fit_life()
  local last_expiry = tonumber(redis.call("ZRANGE", map.expiries, "-1", "-1", "WITHSCORES")[2] or "0")
  if last_expiry == 0 then
    -- The hash may still have the sizes of entries that 0.1.0 removed.
    return redis.call("UNLINK", map.values)
  end
  for _, key in ipairs({ map.values, map.expiries, map.order }) do
    if last_expiry == map.NEVER then
      redis.call("PERSIST", key)
    else
      redis.call("PEXPIRE", key, text.number(math.max(0, last_expiry - clock.now) + 1000))
    end
  end
end

return map
