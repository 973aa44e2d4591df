-- Gives back the window's oldest permits, of those that were granted before the call began.
--
-- KEYS     log, receipt
-- ARGS     permits: number
--          up_to: number     the time of the newest grant that the caller saw, in microseconds
--          asked_at: number  when it looked
-- Replies  refunded <permits given back> <permits left>
local clock = require("include.clock")
local replay = require("include.replay")
local text = require("include.text")
local window = require("include.window")

local log = KEYS[1]

local MOST_GRANTS = 25000

-- Returns how many permits it removed.
local function remove_from(oldest)
  local seen = redis.call("ZCOUNT", log, text.number(oldest.at), text.number(ARGS.up_to))
  local furthest = window.grant_at(oldest.rank + math.min(seen, MOST_GRANTS) - 1)
  local permits = math.min(ARGS.permits, window.permits_in(oldest, furthest))
  local last = window.freeing(oldest, permits)
  local kept = window.permits_in(oldest, last) - permits
  if kept == 0 then
    redis.call("ZREMRANGEBYSCORE", log, text.number(oldest.at), text.number(last.at))
    return permits
  end
  -- The rest of the last grant is added before that grant is removed, since an empty log loses its expiry.
  redis.call("ZREMRANGEBYSCORE", log, text.number(oldest.at), text.number(last.at - 1))
  redis.call("ZADD", log, text.number(last.at), window.member(last.after - kept, last.after))
  redis.call("ZREM", log, window.member(last.before, last.after))
  return permits
end

return replay.once(function()
  local left, oldest = window.read()
  -- This may be a copy of a refund whose receipt has expired.
  local is_too_late = clock.now >= ARGS.asked_at + replay.RECEIPT_LIFE_MS
  local refunded = oldest and oldest.at <= ARGS.up_to and not is_too_late and remove_from(oldest) or 0
  return text.reply({ "refunded", refunded, math.max(0, left + refunded) })
end)
