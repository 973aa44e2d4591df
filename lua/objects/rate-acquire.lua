-- Takes permits if the last `per_ms` has room for them.
--
-- KEYS     log, last, receipt
-- ARGS     permits: number
--          keeps_refusal: flag  an earlier try may still be on its way
-- Replies  allowed <permits left> <the grant's time in microseconds, or 0 for no permits>
--          refused <permits left> <ms until there is room>
local clock = require("include.clock")
local replay = require("include.replay")
local text = require("include.text")
local window = require("include.window")

local log = KEYS[1]

return replay.once(function(last)
  local left, oldest, newest = window.read()

  if ARGS.permits == 0 then
    return text.reply({ "allowed", math.max(0, left), 0 }), true
  elseif ARGS.permits > left then
    local room_in = window.ms_until_room(ARGS.permits, left, oldest)
    -- With a receipt for each refusal, a flood could fill the database.
    return text.reply({ "refused", math.max(0, left), room_in }), not ARGS.keeps_refusal
  end
  local at = math.max(clock.micros, newest.at + 1, tonumber(last or 0) + 1)
  redis.call("ZADD", log, text.number(at), window.member(newest.after, newest.after + ARGS.permits))
  redis.call("PEXPIRE", log, text.number(ARGS.per_ms + (at - clock.micros) / 1000 + 1000))
  return text.reply({ "allowed", left - ARGS.permits, at })
end, KEYS[2])
