-- Counts an id once. The id's field answers a repeat, in place of a receipt. An open latch stores no new id.
--
-- KEYS     latch
-- ARGS     id: text  32 hex digits
-- Replies  last
--          counted <how many are left>
--          differs <the latch's count>
local latch = require("include.latch")
local text = require("include.text")

return latch.use(ARGS.id, function(left, left_by_id)
  if left > 0 and not left_by_id then
    left = left - 1
    left_by_id = text.number(left)
    redis.call("HSET", KEYS[1], "count", text.number(ARGS.count), "left", left_by_id, ARGS.id, left_by_id)
  end
  return left_by_id == "0" and "last" or text.reply({ "counted", left })
end)
