-- Frees the claim of a load that threw. One more load may try in its place. If that fails too, all who waited
-- are told so, since they would otherwise each try the failing source in turn.
--
-- KEYS     record, receipt
-- ARGS     token: number
-- Replies  released <ms held>
--          already-released
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local note = require("include.note")
local results = require("include.results")

hold.load()
local lock, own = hold.locks[1], hold.own(ARGS.token)
if not own then
  return hold.reply_released(own, ARGS.token)
end

local noted = note.read(lock)
if own[1].since < noted.retries_until then
  noted.failed_token, noted.retries_until = ARGS.token, 0
else
  noted.retries_until = math.max(clock.now + results.LEAST_LIFE_MS, lock.awaited_until)
end
note.write(lock, noted)
lock.holders = {}
hold.finish("released")
hold.save_even_if_full()
return hold.reply_released(own, ARGS.token)
