-- Forgets every sale, reservation and addition, unless one was asked for after this was.
--
-- KEYS     sales, reservations, cleared, receipt
-- Replies  cleared
--          late <the stamp to follow> <now in microseconds>
local replay = require("include.replay")
local stamp = require("include.stamp")

local sales_key, reservations_key, cleared_key = KEYS[1], KEYS[2], KEYS[3]

return replay.once(function(cleared)
  local latest = math.max(tonumber(cleared or "0"), tonumber(redis.call("HGET", sales_key, "changed") or "0"))
  if not (stamp.is_recent and stamp.follows(latest)) then
    return stamp.late(latest)
  end
  redis.call("UNLINK", sales_key, reservations_key)
  stamp.note(cleared_key, latest)
  return "cleared"
end, cleared_key)
