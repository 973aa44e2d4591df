-- What `debounce` keeps as its record's memo: when there will be quiet, and the last run that finished.
local text = require("include.text")

local burst = {}

function burst.read(lock)
  local quiet_at, finished_token = lock.memo:match("^~(%d+) (%d+)")
  return { quiet_at = tonumber(quiet_at or "0"), finished_token = tonumber(finished_token or "0") }
end

function burst.write(lock, state)
  lock.memo = "~" .. text.join({ state.quiet_at, state.finished_token }, " ")
end

return burst
