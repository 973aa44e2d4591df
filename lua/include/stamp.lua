-- Puts an inventory's changes in the order that they were asked for, and not the order that they arrive in.
-- A request that seems late changes nothing and is answered "late". A caller that is still there sends it
-- again with a new stamp, so a wrong clock costs a request. Nobody is there to do that for a stray copy.
--
-- The order is not kept in three narrow cases:
--   Two calls are under 2 s apart, and come from machines whose clocks differ.
--   A call has been overtaken three times, and so insists.
--   A machine's clock is fast, Redis has not yet corrected it, and a stray copy of its request is delayed
--   by that same amount. The copy's stamp then looks like the present time.
--
-- ARGS     stamp: number  when the caller asked, in microseconds
--          insists: flag  rivals have overtaken it again and again
local clock = require("include.clock")
local replay = require("include.replay")
local text = require("include.text")

local stamp = {}

local SECOND = 1000000
local MOST_SKEW = SECOND
-- Well within the life of a receipt or a note, so no request outlives what was stored to stop it.
local MOST_AGE = 30 * SECOND
local MOST_AGE_TO_INSIST = 3 * SECOND

local age = clock.micros - ARGS.stamp

-- A caller whose clock is slow must still come after what was asked well before it.
stamp.value = math.max(ARGS.stamp, clock.micros - MOST_SKEW)
stamp.is_recent = age >= -MOST_SKEW and age <= MOST_AGE

function stamp.follows(latest)
  return ARGS.stamp > latest or (ARGS.insists and age <= MOST_AGE_TO_INSIST)
end

function stamp.late(latest)
  return text.reply({ "late", latest, clock.micros }), true
end

function stamp.note(key, latest)
  redis.call("SET", key, text.number(math.max(stamp.value, latest)), "PX", tostring(replay.RECEIPT_LIFE_MS))
end

return stamp
