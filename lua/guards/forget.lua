-- Removes the result of the run that had this token, and no other, so that the work can run again.
--
-- KEYS     record, receipt, result
-- ARGS     token: number
-- Replies  dropped
--          nothing
local hold = require("include.hold")
local results = require("include.results")

local result = results.parse(hold.load(1))
if result and result.token == ARGS.token then
  redis.call("DEL", KEYS[3])
  hold.finish("forced")
  -- Keeps a late copy of that run's `complete` from storing the result again.
  if not hold.locks[1].holders[1] then
    hold.next_token()
  end
  hold.save()
end
return hold.outcome and "dropped" or "nothing"
