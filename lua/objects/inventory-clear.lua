-- Forgets every sale and reservation, unless one was asked for after this was.
--
-- KEYS     sales, reservations, cleared, receipt
-- Replies  cleared
--          late <the stamp to follow> <now in microseconds>
local replay = require("include.replay")
local sales = require("include.sales")
local stamp = require("include.stamp")

local reservations_key, cleared_key = KEYS[2], KEYS[3]

return replay.once(function(cleared)
  local latest = math.max(tonumber(cleared or "0"), sales.read().changed)
  if not (stamp.is_recent and stamp.follows(latest)) then
    return stamp.late(latest)
  end
  redis.call("UNLINK", sales.key, reservations_key)
  stamp.note(cleared_key, latest)
  return "cleared"
end, cleared_key)
