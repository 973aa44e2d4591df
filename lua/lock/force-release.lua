-- Frees the holder that has this token, and no other, on each name. The id is this request's own.
--
-- KEYS     records..., receipt
-- ARGS     token: number
-- Replies  forced
--          not-held
local hold = require("include.hold")
local holders = require("include.holders")
local receipts = require("include.receipts")

hold.load()
for _, lock in ipairs(hold.locks) do
  holders.parse_crowd(lock)
  for _, holder in ipairs(lock.holders) do
    if holder.token == ARGS.token then
      holders.remove(lock, holder)
      receipts.add(lock, holder.ids:gsub("!", "#"), "forced")
      hold.finish("forced")
      break
    end
  end
end
if not hold.outcome then
  return "not-held"
end
hold.save_even_if_full()
return "forced"
