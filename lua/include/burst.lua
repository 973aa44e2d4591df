-- What `debounce` keeps as its record's memo: when there will be quiet, the last run that finished, and the
-- last two that failed.
local text = require("include.text")

local burst = {}

function burst.read(lock)
  local quiet_at, finished_token = lock.memo:match("^~(%d+) (%d+)")
  local failed_token, earlier_failed_token = lock.memo:match("^~%d+ %d+ (%d+) (%d+)")
  return {
    quiet_at = tonumber(quiet_at or "0"),
    finished_token = tonumber(finished_token or "0"),
    failed_token = tonumber(failed_token or "0"),
    earlier_failed_token = tonumber(earlier_failed_token or "0"),
  }
end

function burst.write(lock, state)
  local fields = { state.quiet_at, state.finished_token, state.failed_token, state.earlier_failed_token }
  lock.memo = "~" .. text.join(fields, " ")
end

return burst
