-- Sets a counter, if it has the expected value.
--
-- KEYS     counter, receipt
-- ARGS     value: text
--          expected: text  a value, or "any"
-- Replies  set
--          differs
local replay = require("include.replay")

return replay.once(function()
  if ARGS.expected ~= "any" and (redis.call("GET", KEYS[1]) or "0") ~= ARGS.expected then
    return "differs"
  end
  redis.call("SET", KEYS[1], ARGS.value)
  return "set"
end)
