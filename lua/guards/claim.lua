-- Claims a key for one run, unless a run has finished or is under way. There is no queue: all who wait want
-- the same result.
--
-- KEYS     record, receipt, result
-- ARGS     ttl_ms: number
--          label: text
--          fingerprint: text
--          details: text          a better fingerprint, which decides where both sides have one
--          awaited_token: number  as the caller was first told, or 0
--          least_sleep_ms: number  the shortest sleep that the caller can afford
--          spends_id: flag        a refusal bars the id from winning later
--          takes_stale: flag      an expired result will do while another run is under way
--          step_ms: number        how much longer a result that is replayed must last
-- Replies  held <token> <now> <expiry> <since>
--          stored <payload> <extra>
--          running <ms left of its claim> <the least token whose result the caller may take> <its label>
--                  <1 if the caller is to note the key as stuck> <its token>
--          failed, if the caller has waited for a load that failed for good
--          mismatch, if the key was used with another fingerprint
--          lost <reason>, if this id has had the claim and no longer does
local alarm = require("include.alarm")
local clock = require("include.clock")
local hold = require("include.hold")
local note = require("include.note")
local record = require("include.record")
local results = require("include.results")
local text = require("include.text")

local function is_same_request(fingerprint, details)
  if details ~= "" and ARGS.details ~= "" then
    return details == ARGS.details
  end
  return fingerprint == ARGS.fingerprint
end

local stored = hold.load(1)
local lock = hold.locks[1]
local result = results.unless_provisional(results.parse(stored), lock)
local running, noted = lock.holders[1], note.read(lock)
local stale_will_do = running and ARGS.takes_stale and results.is_fresh_or_stale(result)

if hold.own() then
  return hold.reply_held()
elseif results.serves(result, ARGS.awaited_token) or stale_will_do then
  if not is_same_request(result.fingerprint, result.details) then
    return "mismatch"
  elseif ARGS.step_ms > 0 then
    results.prolong(KEYS[3], result, lock, ARGS.step_ms)
  end
  return text.reply({ "stored", result.payload, result.extra })
elseif ARGS.awaited_token > 0 and noted.failed_token >= ARGS.awaited_token then
  return "failed"
elseif running then
  local is_same = is_same_request(running.label, noted.token == running.token and noted.details or "")
  -- A claim's waiters are in no queue, so only the alarm's receipt shows that this run holds them up.
  local sounds_alarm = is_same and alarm.falls_to_caller(lock, running)
  if ARGS.spends_id then
    hold.finish("abandoned")
    hold.save()
  elseif record.expect_back(lock, ARGS.least_sleep_ms) or sounds_alarm then
    hold.save()
  end
  -- An invalidation moves the lock's token past the running load's, so a newcomer waits for the next load.
  local left, label = running.expiry - clock.now, note.label_of(lock, running)
  local reply = { "running", left, lock.token, label, sounds_alarm and 1 or 0, running.token }
  return is_same and text.reply(reply) or "mismatch"
elseif hold.outcome then
  -- A repeat of a refused poll is refused like the first copy.
  return hold.outcome == "abandoned" and text.reply({ "running", 1, 0, "", 0, 0 }) or hold.reply_lost()
end

hold.grant({ mode = "w", permits = 0, limit = 0 }, ARGS.ttl_ms, ARGS.fingerprint)
noted.token, noted.details, noted.label = lock.token, ARGS.details, ARGS.label
note.write(lock, noted)
hold.save()
return hold.reply_held()
