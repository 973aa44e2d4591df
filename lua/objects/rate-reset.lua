-- Removes the grants that were made before the call began, oldest first.
--
-- KEYS     log, last, receipt
-- ARGS     up_to: number  the time of the newest grant that the caller saw, in microseconds
-- Replies  cleared
--          more           the caller should send it again
local replay = require("include.replay")
local text = require("include.text")
local window = require("include.window")

local log = KEYS[1]

local MOST_GRANTS = 25000

return replay.once(function(last)
  local seen = redis.call("ZCOUNT", log, "-inf", text.number(ARGS.up_to))
  if seen > 0 then
    window.retire(ARGS.up_to, last)
    redis.call("ZREMRANGEBYRANK", log, "0", text.number(math.min(seen, MOST_GRANTS) - 1))
  end
  if seen > MOST_GRANTS then
    return "more", true
  end
  return "cleared"
end, KEYS[2])
