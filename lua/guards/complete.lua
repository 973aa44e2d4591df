-- Stores a run's result and frees its claim. A claim that lapsed still counts, unless the key has been
-- claimed or invalidated since.
--
-- KEYS     record, receipt, result
-- ARGS     token: number
--          keep_ms: number
--          stale_ms: number
--          fingerprint: text
--          details: text
--          can_be_invalidated: flag
--          is_provisional: flag  the run goes on, and this result stands only if it is killed
--          payload: text
--          extra: text
-- Replies  released <ms since the claim>
--          invalidated <ms since the claim>, if the result is only for those who were waiting before
--          already-released, which is also the answer to a provisional result
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local results = require("include.results")
local text = require("include.text")

local stored = hold.load(1)
local lock = hold.locks[1]
local earlier = results.unless_provisional(results.parse(stored), lock)
if hold.outcome == "completed" or (hold.outcome ~= "forced" and earlier and earlier.token == ARGS.token) then
  return "already-released"
end

local is_invalidated = hold.own(ARGS.token) and lock.token > ARGS.token
-- If the record's token is below this run's, the record has expired, and may have hidden an invalidation.
local is_latest = lock.token == ARGS.token or (lock.token < ARGS.token and not ARGS.can_be_invalidated)
local is_displaced = results.serves(earlier, ARGS.token) or (hold.outcome or "lapsed") ~= "lapsed"
if is_displaced or not (is_latest or is_invalidated) then
  return hold.reply_lost(ARGS.token)
end

-- A result that is not to be cached is only for its waiters. It is never stale, and replaces no stale value.
if ARGS.keep_ms > 0 or not results.is_fresh_or_stale(earlier) then
  results.save(KEYS[3], {
    token = ARGS.token,
    expiry = is_invalidated and 0 or clock.now + ARGS.keep_ms,
    stale_ms = ARGS.keep_ms > 0 and ARGS.stale_ms or 0,
    fingerprint = ARGS.fingerprint,
    details = ARGS.details,
    payload = ARGS.payload,
    extra = ARGS.extra,
  }, lock)
end
if ARGS.is_provisional then
  return "already-released"
end
lock.holders, lock.memo = {}, ""
hold.finish(is_invalidated and "forced" or "completed")
-- The token moves past this run, so that a late copy of this request cannot store its result again.
hold.next_token()
hold.save()
local held = math.max(0, clock.now - ARGS.token / 1000)
return (is_invalidated and "invalidated\n" or "released\n") .. text.number(held)
