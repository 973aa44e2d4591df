-- Lists names as stuck for a time, which it never shortens. A repeat or a late copy only lists them longer.
--
-- KEYS     the list
-- ARGS     most: number     past which those that would expire soonest are dropped
--          life_ms: number
--          names: list      each as "<space> <name>"
-- Replies  noted
local clock = require("include.clock")
local text = require("include.text")

local scored = {}
for index, name in ipairs(ARGS.names) do
  scored[2 * index - 1], scored[2 * index] = text.number(clock.now + ARGS.life_ms), name
end
if redis.call("ZADD", KEYS[1], "GT", unpack(scored)) > 0 then
  redis.call("ZREMRANGEBYRANK", KEYS[1], "0", text.number(-ARGS.most - 1))
end
if redis.call("PTTL", KEYS[1]) < ARGS.life_ms then
  redis.call("PEXPIRE", KEYS[1], text.number(ARGS.life_ms))
end
return "noted"
