-- Withdraws an id whose caller has given up: frees what it may have won, and bars it from winning later.
--
-- KEYS     records..., receipt
-- Replies  abandoned
local hold = require("include.hold")
local holders = require("include.holders")
local queue = require("include.queue")

hold.load()
for _, lock in ipairs(hold.locks) do
  local was_queued, position = queue.leave(lock, hold.id)
  if was_queued then
    queue.give_way(lock, position)
  end
  holders.drop_hold(lock, "#" .. hold.id)
  holders.drop_hold(lock, "!" .. hold.id)
end
hold.finish("abandoned")
hold.save_even_if_full()
return "abandoned"
