-- Removes one entry.
--
-- KEYS     values, expiries, order, receipt
-- ARGS     field: text
-- Replies  deleted
--          absent
local map = require("include.map")
local replay = require("include.replay")

return replay.once(function()
  local stored = redis.call("HGET", map.values, ARGS.field)
  if stored then
    map.remove({ ARGS.field })
    map.fit_life()
  end
  return map.live_value(stored) and "deleted" or "absent"
end)
