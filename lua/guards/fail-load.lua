-- Frees the claim of a load that threw, so that one more load may try. If the second load fails too, all
-- waiters are told so, since they would otherwise each try the failing source in turn.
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
  return hold.outcome == "released" and "already-released" or hold.reply_lost(ARGS.token)
end

local noted = note.read(lock)
if own[1].since < noted.retries_until then
  noted.failed_token, noted.retries_until = ARGS.token, 0
else
  noted.retries_until = math.max(clock.now + results.LEAST_LIFE_MS, lock.awaited_until)
end
note.write(lock, noted)
lock.holders = {}
return hold.release(own, ARGS.token)
