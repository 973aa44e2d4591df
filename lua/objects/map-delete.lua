-- Removes one entry.
--
-- KEYS     values, expiries, order, receipt
-- ARGV     field
-- Replies  deleted
--          absent
local map = require("include.map")
local replay = require("include.replay")

return replay.once(function()
  local stored = redis.call("HGET", map.values, ARGV[1])
  if stored then
    map.remove({ ARGV[1] })
    map.fit_life()
  end
  return map.live_value(stored) and "deleted" or "absent"
end)
