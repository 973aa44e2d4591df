-- Gives back the window's oldest permits, of those that were granted before the call began.
--
-- KEYS     log, receipt
-- ARGS     permits: number
--          up_to: number     the time of the newest grant that the caller saw, in microseconds
--          asked_at: number  when it looked
--          settles: flag     take what is left of those grants, even if there are newer ones
-- Replies  refunded <permits given back> <permits left>
--          moved <up_to> <asked_at>  too few are left, as after a rival's refund, and nothing has changed. A
--                                    caller that is still there asks again with these, for the newer grants
local clock = require("include.clock")
local replay = require("include.replay")
local text = require("include.text")
local window = require("include.window")

local log = KEYS[1]

local MOST_GRANTS = 25000

-- How many permits are in the grants that the caller saw, and whether one request can remove them all.
local function permits_seen(oldest)
  local grants = redis.call("ZCOUNT", log, text.number(oldest.at), text.number(ARGS.up_to))
  if grants == 0 then
    return 0, true
  end
  local furthest = window.grant_at(oldest.rank + math.min(grants, MOST_GRANTS) - 1)
  return window.permits_in(oldest, furthest), grants < MOST_GRANTS
end

local function remove_from(oldest, permits)
  local last = window.freeing(oldest, permits)
  local kept = window.permits_in(oldest, last) - permits
  if kept == 0 then
    redis.call("ZREMRANGEBYSCORE", log, text.number(oldest.at), text.number(last.at))
    return
  end
  -- The rest of the last grant is added before that grant is removed, since an empty log loses its expiry.
  redis.call("ZREMRANGEBYSCORE", log, text.number(oldest.at), text.number(last.at - 1))
  redis.call("ZADD", log, text.number(last.at), window.member(last.after - kept, last.after))
  redis.call("ZREM", log, window.member(last.before, last.after))
end

return replay.once(function()
  local left, oldest, newest = window.read()
  -- This may be a copy of a refund whose receipt has expired.
  local is_too_late = clock.now >= ARGS.asked_at + replay.RECEIPT_LIFE_MS
  if not oldest or is_too_late then
    return text.reply({ "refunded", 0, math.max(0, left) })
  end
  local seen, is_all = permits_seen(oldest)
  if seen < ARGS.permits and is_all and newest.at > ARGS.up_to and not ARGS.settles then
    return text.reply({ "moved", newest.at, clock.now }), true
  end
  local refunded = math.min(ARGS.permits, seen)
  if refunded > 0 then
    remove_from(oldest, refunded)
  end
  return text.reply({ "refunded", refunded, math.max(0, left + refunded) })
end)
