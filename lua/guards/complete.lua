-- Stores a run's result and frees its claim. A claim that lapsed still counts, unless the key has been
-- claimed or invalidated since.
--
-- KEYS     record, receipt, result
-- ARGS     token: number
--          keep_ms: number
--          fingerprint: text
--          can_be_invalidated: flag
--          payload: text
-- Replies  released <ms since the claim>
--          already-released
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local results = require("include.results")
local text = require("include.text")

local result = results.parse(hold.load(1), ARGS.token)
local lock = hold.locks[1]
if hold.outcome == "completed" or (result and result.token == ARGS.token) then
  return "already-released"
end

-- A lower token means that the record has expired, and with it any trace of an invalidation.
local is_latest = lock.token == ARGS.token or (lock.token < ARGS.token and not ARGS.can_be_invalidated)
if result or not is_latest or (hold.outcome or "lapsed") ~= "lapsed" then
  return hold.reply_lost(ARGS.token)
end

results.save(
  KEYS[3],
  { token = ARGS.token, fingerprint = ARGS.fingerprint, payload = ARGS.payload },
  ARGS.keep_ms
)
lock.holders = {}
hold.finish("completed")
-- Moves past this run, so that a late copy of this request cannot store its result again.
hold.next_token()
hold.save()
return text.reply({ "released", math.max(0, clock.now - ARGS.token / 1000) })
