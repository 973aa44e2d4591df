-- A map whose entries expire one by one. Scripts that use it start their KEYS with:
--   a hash of "<expiry> <value>", the same fields scored by expiry, and the same fields in order of name
local clock = require("include.clock")
local text = require("include.text")

local map = { values = KEYS[1], expiries = KEYS[2], order = KEYS[3], NEVER = 9999999999999 }

local MOST_SWEPT = "100"

function map.live_value(stored)
  local expiry, value_at = (stored or "0 "):match("^(%d+) ()")
  return tonumber(expiry) > clock.now and stored:sub(value_at)
end

function map.remove(fields)
  redis.call("HDEL", map.values, unpack(fields))
  redis.call("ZREM", map.expiries, unpack(fields))
  redis.call("ZREM", map.order, unpack(fields))
end

function map.sweep()
  local now = text.number(clock.now)
  local expired = redis.call("ZRANGEBYSCORE", map.expiries, "-inf", now, "LIMIT", "0", MOST_SWEPT)
  if #expired > 0 then
    map.remove(expired)
  end
end

-- The keys end with the last entry, so a map that nobody touches again leaves nothing behind.
function map.fit_life()
  local last_expiry = tonumber(redis.call("ZRANGE", map.expiries, "-1", "-1", "WITHSCORES")[2] or "0")
  for _, key in ipairs({ map.values, map.expiries, map.order }) do
    if last_expiry == map.NEVER then
      redis.call("PERSIST", key)
    elseif last_expiry > 0 then
      redis.call("PEXPIRE", key, text.number(math.max(0, last_expiry - clock.now) + 1000))
    end
  end
end

return map
