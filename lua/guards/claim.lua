-- Claims a key for one run, unless a run has finished or is under way. There is no queue: all who wait want
-- the same result.
--
-- KEYS     record, receipt, result
-- ARGS     ttl_ms: number
--          fingerprint: text
--          awaited_token: number  of the first run that the caller saw under way, or 0
--          spends_id: flag        a refusal bars the id from winning later
-- Replies  held <token> <now> <expiry> <since>
--          stored <payload>
--          running <ms left of its claim> <its token>
--          mismatch, if the key was used with another fingerprint
--          lost <reason>, if this id has had the claim and no longer does
local clock = require("include.clock")
local hold = require("include.hold")
local results = require("include.results")
local text = require("include.text")

local result = results.parse(hold.load(1), ARGS.awaited_token)
local running = hold.locks[1].holders[1]

if hold.own() then
  return hold.reply_held()
elseif result then
  return result.fingerprint == ARGS.fingerprint and "stored\n" .. result.payload or "mismatch"
elseif running then
  if ARGS.spends_id then
    hold.finish("abandoned")
    hold.save()
  end
  local reply = text.reply({ "running", running.expiry - clock.now, running.token })
  return running.label == ARGS.fingerprint and reply or "mismatch"
elseif hold.outcome then
  -- A repeat of a refused poll is refused like the first copy.
  return hold.outcome == "abandoned" and text.reply({ "running", 1, 0 }) or hold.reply_lost()
end

hold.grant({ mode = "w", permits = 0, limit = 0 }, ARGS.ttl_ms, ARGS.fingerprint)
hold.save()
return hold.reply_held()
