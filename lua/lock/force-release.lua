-- Frees the holder that has this token, and no other, on each name. The id is this request's own.
--
-- KEYS     records..., receipt
-- ARGS     token: number
-- Replies  forced <ms held> <1 if it was handed off> <a multi-lock's names>
--          not-held
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local receipts = require("include.receipts")
local text = require("include.text")

-- A repeat no longer finds the holder. It works out the time held from the token, which is the grant's time.
local freed = { since = ARGS.token / 1000, ids = "", names = "" }

hold.load()
for _, lock in ipairs(hold.locks) do
  for _, holder in ipairs(holders.all(lock)) do
    if holder.token == ARGS.token then
      freed = holder
      holders.remove(lock, holder)
      receipts.add(lock, holder.ids, "forced")
      hold.finish("forced")
      break
    end
  end
end
if not hold.outcome then
  return "not-held"
end
hold.save_even_if_full()
return text.reply({
  "forced",
  math.max(0, clock.now - freed.since),
  freed.ids:find("!") and 1 or 0,
  freed.names,
})
