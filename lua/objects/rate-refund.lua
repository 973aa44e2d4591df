-- Gives back permits from what is left of one grant. The log's totals run on from grant to grant, so the
-- grants on one side of this one are renumbered: the older up, or the newer down, whichever are fewer.
--
-- KEYS     log, last, receipt
-- ARGS     at: number       the grant's time in microseconds
--          permits: number  the most to give back
-- Replies  refunded <permits given back> <permits left>
local replay = require("include.replay")
local text = require("include.text")
local window = require("include.window")

local log = KEYS[1]

local MOST_RENUMBERED = 25000
-- On Upstash, `unpack` fails near 5,000 values.
local CHUNK = 4000

local function call_in_chunks(command, values)
  for first = 1, #values, CHUNK do
    redis.call(command, log, unpack(values, first, math.min(first + CHUNK - 1, #values)))
  end
end

-- Moves every running total of these grants by `shift`, but for the one on the refunded grant's far side.
local function renumber(grants, shift)
  local added, is_kept, stale = {}, {}, {}
  for _, grant in ipairs(grants) do
    local before = grant.before + ((grant.at == ARGS.at and shift < 0) and 0 or shift)
    local after = grant.after + ((grant.at == ARGS.at and shift > 0) and 0 or shift)
    if window.permits_in({ before = before }, { after = after }) > 0 then
      local member = window.member(before, after)
      added[#added + 1] = text.number(grant.at)
      added[#added + 1] = member
      is_kept[member] = true
    end
  end
  for _, grant in ipairs(grants) do
    stale[#stale + 1] = not is_kept[grant.member] and grant.member or nil
  end
  -- Adding comes first: a full database then loses no grant, and the log is never emptied of its expiry.
  call_in_chunks("ZADD", added)
  call_in_chunks("ZREM", stale)
end

return replay.once(function(last)
  local left, oldest, newest = window.read()
  local rank = oldest and ARGS.at >= oldest.at and redis.call("ZCOUNT", log, "-inf", text.number(ARGS.at - 1))
  local grant = rank and window.grant_at(rank)
  if not grant or grant.at ~= ARGS.at or ARGS.permits == 0 then
    return text.reply({ "refunded", 0, math.max(0, left) }), true
  end
  local older = rank - oldest.rank
  local newer = grant.at == newest.at and 0 or redis.call("ZCARD", log) - rank - 1
  if math.min(older, newer) > MOST_RENUMBERED then
    return text.reply({ "refunded", 0, math.max(0, left) })
  end
  local refunded = math.min(ARGS.permits, window.permits_in(grant, grant))
  window.retire(grant.at, last)
  if newer <= older then
    renumber(window.grants(rank, -1), -refunded)
  else
    renumber(window.grants(oldest.rank, rank), refunded)
  end
  return text.reply({ "refunded", refunded, math.max(0, left + refunded) })
end, KEYS[2])
