-- Ends a run of `debounce`. One that has finished supersedes the calls before it, even if its claim had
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
hold.finish(own and "released" or "lapsed")
hold.save_even_if_full()
return hold.reply_released(own, ARGS.token)
