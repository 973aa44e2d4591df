-- Lists names as stuck for a time, and never shortens one's time. A repeat or a late copy only lists them longer.
--
-- KEYS     the list
-- ARGS     most: number   past which those that would expire soonest are dropped
--          notes: list    for each: its life in ms, then "<space> <name>"
-- Replies  noted
local clock = require("include.clock")
local text = require("include.text")

local scored, longest = {}, 0
for index = 1, #ARGS.notes, 2 do
  local life = tonumber(ARGS.notes[index])
  longest = math.max(longest, life)
  scored[index], scored[index + 1] = text.number(clock.now + life), ARGS.notes[index + 1]
end
if redis.call("ZADD", KEYS[1], "GT", unpack(scored)) > 0 then
  redis.call("ZREMRANGEBYRANK", KEYS[1], "0", text.number(-ARGS.most - 1))
end
if redis.call("PTTL", KEYS[1]) < longest then
  redis.call("PEXPIRE", KEYS[1], text.number(longest))
end
return "noted"
