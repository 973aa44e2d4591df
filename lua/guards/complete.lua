-- Stores a run's result and frees its claim. A claim that lapsed still counts, unless the key has been
-- claimed or invalidated since.
--
-- KEYS     record, receipt, result
-- ARGV     id, token, how long to keep the result, fingerprint, key can be invalidated (0 or 1), payload
-- Replies  released <ms since the claim>
--          already-released
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local results = require("include.results")
local text = require("include.text")

local token, life, can_be_invalidated = tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[5] == "1"

local result = results.parse(hold.load(1), token)
local lock = hold.locks[1]
if hold.outcome == "completed" or (result and result.token == token) then
  return "already-released"
end

-- A lower token means that the record has expired, and with it any trace of an invalidation.
local is_latest = lock.token == token or (lock.token < token and not can_be_invalidated)
if result or not is_latest or (hold.outcome or "lapsed") ~= "lapsed" then
  return hold.reply_lost(token)
end

results.save(KEYS[3], { token = token, fingerprint = ARGV[4], payload = ARGV[6] }, life)
lock.holders = {}
hold.finish("completed")
-- Moves past this run, so that a late copy of this request cannot store its result again.
hold.next_token()
hold.save()
return text.reply({ "released", math.max(0, clock.now - token / 1000) })
