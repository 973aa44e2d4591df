-- Reads what has become of a key, and claims nothing.
--
-- KEYS     record, result
-- ARGS     with_value: flag
--          takes_stale: flag  a result within its `staleFor` counts as done
-- Replies  done <token> <ms left> <payload> <extra>
--          running <token> <ms held> <ms left> <label>
--          absent
local clock = require("include.clock")
local note = require("include.note")
local record = require("include.record")
local results = require("include.results")
local text = require("include.text")

local stored = redis.call("MGET", KEYS[1], KEYS[2])
local lock = record.parse(KEYS[1], stored[1])
local result = results.unless_provisional(results.parse(stored[2]), lock)
local running = lock.holders[1]

if results.serves(result, 0) or (ARGS.takes_stale and results.is_fresh_or_stale(result)) then
  local payload, extra = ARGS.with_value and result.payload or "", ARGS.with_value and result.extra or ""
  return text.reply({ "done", result.token, result.expiry - clock.now, payload, extra })
elseif running then
  local held, left = clock.now - running.since, running.expiry - clock.now
  return text.reply({ "running", running.token, held, left, note.label_of(lock, running) })
end
return "absent"
