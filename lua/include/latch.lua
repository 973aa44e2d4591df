-- A latch is one hash, the first of KEYS: its `count`, how many are `left`, and for each id how many it left.
--
-- ARGS     count: number
--          keep_ms: number
local text = require("include.text")

local latch = {}

-- Gives `use` how many are left and the value of `field`, and keeps the latch for `keep_ms` more.
function latch.use(field, use)
  local stored = redis.call("HMGET", KEYS[1], "count", "left", field)
  if stored[1] and tonumber(stored[1]) ~= ARGS.count then
    return text.reply({ "differs", stored[1] })
  end
  local reply = use(tonumber(stored[2] or ARGS.count), stored[3])
  -- Never shortened, since another caller may rely on a longer life.
  if redis.call("PTTL", KEYS[1]) < ARGS.keep_ms then
    redis.call("PEXPIRE", KEYS[1], text.number(ARGS.keep_ms))
  end
  return reply
end

return latch
