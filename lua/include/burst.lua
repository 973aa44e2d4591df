-- What `debounce` keeps in its record's header: when there will be quiet, and the last run that finished.
local text = require("include.text")

local burst = {}

function burst.read(lock)
  local quiet_at, finished_token = lock.pace:match("^~(%d+) (%d+)")
  return { quiet_at = tonumber(quiet_at or "0"), finished_token = tonumber(finished_token or "0") }
end

function burst.write(lock, state)
  lock.pace = "~" .. text.join({ state.quiet_at, state.finished_token }, " ")
end

return burst
