-- Ends a run of `debounce`. A finished run supersedes the calls made before it began, even if its claim had
-- lapsed.
--
-- KEYS     record, receipt
-- ARGS     token: number
--          has_finished: flag
-- Replies  released <ms held>
--          already-released
--          lost <reason>
local burst = require("include.burst")
local hold = require("include.hold")

hold.load()
local lock, own = hold.locks[1], hold.own(ARGS.token)
local state = burst.read(lock)
if ARGS.has_finished then
  state.finished_token = math.max(state.finished_token, ARGS.token)
elseif ARGS.token > state.failed_token then
  state.earlier_failed_token = state.failed_token
  state.failed_token = ARGS.token
end
burst.write(lock, state)
if own then
  lock.holders = {}
end
return hold.release(own, ARGS.token)
