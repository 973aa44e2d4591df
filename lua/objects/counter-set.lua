-- Sets a counter, if it has the expected value.
--
-- KEYS     counter, receipt
-- ARGV     value, expected value (or "any")
-- Replies  set
--          differs
local replay = require("include.replay")

local value, expected = ARGV[1], ARGV[2]

return replay.once(function()
  if expected ~= "any" and (redis.call("GET", KEYS[1]) or "0") ~= expected then
    return "differs"
  end
  redis.call("SET", KEYS[1], value)
  return "set"
end)
