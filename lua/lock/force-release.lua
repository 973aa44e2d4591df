-- Frees the holder that has this token, and no other. The id is this request's own.
--
-- KEYS     record, receipt
-- ARGS     token: number
-- Replies  forced
--          not-held
local hold = require("include.hold")
local holders = require("include.holders")
local receipts = require("include.receipts")

hold.load()
local lock = hold.locks[1]
holders.parse_crowd(lock)
for _, holder in ipairs(lock.holders) do
  if holder.token == ARGS.token then
    holders.remove(lock, holder)
    receipts.add(lock, holder.ids:gsub("!", "#"), "forced")
    hold.finish("forced")
    hold.save_even_if_full()
    break
  end
end
return hold.outcome and "forced" or "not-held"
