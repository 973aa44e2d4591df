-- Gives back permits from what is left of one grant. That leaves a gap in the log's running totals, which
-- still counts as used. The gap is closed by renumbering the grants on one side of it: the older up, or the
-- newer down, whichever are fewer. One run renumbers only so many, so that other callers are not held up.
--
-- KEYS     log, last, receipt
-- ARGS     at: number       the grant's time in microseconds
--          permits: number  the most to give back. With 0, it only moves the gap that is before the grant
-- Replies  refunded <permits given back> <permits left> <the time of the grant after the gap, or 0 if closed>
local replay = require("include.replay")
local text = require("include.text")
local window = require("include.window")

local log = KEYS[1]

-- This many fit in one `unpack` on Upstash, and so in one ZADD, which a full database cannot take in part.
local MOST_A_RUN = 2000
local MOST_IN_ALL = 25000

-- Adds `shift` to the totals of the grants on one side of the gap, and drops a grant with no permits.
local function rewrite(grants, shift, is_shifted)
  local added, is_kept, stale = {}, {}, {}
  for _, grant in ipairs(grants) do
    if window.permits_in(grant, grant) > 0 then
      local by = is_shifted(grant) and shift or 0
      local member = window.member(grant.before + by, grant.after + by)
      added[#added + 1] = text.number(grant.at)
      added[#added + 1] = member
      is_kept[member] = true
    end
  end
  for _, grant in ipairs(grants) do
    stale[#stale + 1] = not is_kept[grant.member] and grant.member or nil
  end
  -- Adding comes first: a full database then loses no grant, and the log is never emptied of its expiry.
  if #added > 0 then
    redis.call("ZADD", log, unpack(added))
  end
  if #stale > 0 then
    redis.call("ZREM", log, unpack(stale))
  end
end

return replay.once(function(last)
  local left, oldest, newest = window.read()
  local rank = oldest and ARGS.at >= oldest.at and redis.call("ZCOUNT", log, "-inf", text.number(ARGS.at - 1))
  local grant = rank and window.grant_at(rank)
  if not grant or grant.at ~= ARGS.at then
    return text.reply({ "refunded", 0, math.max(0, left), 0 }), true
  end
  local older = rank - oldest.rank
  local newer = grant.at == newest.at and 0 or redis.call("ZCARD", log) - rank - 1
  if math.min(older, newer) > MOST_IN_ALL then
    return text.reply({ "refunded", 0, math.max(0, left), 0 })
  end

  -- These are the grants on both sides of the gap, and all that this run renumbers.
  local is_down = newer < older
  local first = is_down and rank - 1 or math.max(oldest.rank, rank - MOST_A_RUN)
  local grants = window.grants(first, is_down and rank + MOST_A_RUN or rank)
  local own, previous = grants[rank - first + 1], grants[rank - first] or { after = grant.before }
  local refunded = math.min(ARGS.permits, window.permits_in(own, own))
  local gap = window.permits_in({ before = previous.after }, { after = own.before }) + refunded
  if gap == 0 then
    return text.reply({ "refunded", 0, math.max(0, left), 0 }), true
  end
  local is_closed = math.min(older, newer) <= MOST_A_RUN
  local next_at = is_closed and 0 or window.grant_at(is_down and rank + MOST_A_RUN + 1 or first).at
  own.before = own.before + refunded
  window.retire(own.at, last)
  rewrite(grants, is_down and -gap or gap, function(each)
    return (each.rank >= rank) == is_down
  end)
  return text.reply({ "refunded", refunded, math.max(0, left + (is_closed and gap or 0)), next_at })
end, KEYS[2])
