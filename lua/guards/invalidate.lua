-- Ends a cached result, and bars a running load from caching its own. Callers that are already waiting can
-- still take either result. The running load keeps its claim, so that no second load runs beside it.
--
-- KEYS     record, receipt, result
-- Replies  dropped
--          nothing
local hold = require("include.hold")
local results = require("include.results")

local result = results.parse(hold.load(1))
local lock = hold.locks[1]
local running = lock.holders[1]

if not hold.outcome then
  local is_cached = results.is_fresh_or_stale(result)
  hold.finish((is_cached or (running and running.token == lock.token)) and "forced" or "abandoned")
  if result and result.expiry > 0 then
    result.expiry = 0
    -- A full database refuses the rewrite, but still allows a delete.
    if not pcall(results.save, KEYS[3], result, lock) then
      redis.call("DEL", KEYS[3])
    end
  end
  hold.next_token()
  hold.save_even_if_full()
end
return hold.outcome == "forced" and "dropped" or "nothing"
