-- Adds to a counter, unless the sum is past what JavaScript can hold exactly.
--
-- KEYS     counter, receipt
-- ARGS     delta: number
-- Replies  value <the new value>
--          overflow
local replay = require("include.replay")
local text = require("include.text")

local LARGEST_SAFE_INTEGER = 2 ^ 53 - 1

return replay.once(function()
  local sum = tonumber(redis.call("GET", KEYS[1]) or "0") + ARGS.delta
  if math.abs(sum) > LARGEST_SAFE_INTEGER then
    return "overflow"
  end
  redis.call("SET", KEYS[1], text.number(sum))
  return text.reply({ "value", sum })
end)
