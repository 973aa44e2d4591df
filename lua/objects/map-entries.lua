-- Reads a page of entries in order of field, and clears out some that have expired.
--
-- KEYS     values, expiries, order
-- ARGS     after: text  the last field of the page before; empty at first
-- Replies  page <the last field looked at, or empty if there are no more> <field> <value>...
local map = require("include.map")
local page = require("include.page")
local text = require("include.text")

map.sweep()
local from = ARGS.after == "" and "-" or "(" .. ARGS.after
local fields =
  redis.call("ZRANGEBYLEX", map.order, from, "+", "LIMIT", "0", text.number(page.READ_AT_ONCE + 1))
local values = #fields > 0 and redis.call("HMGET", map.values, unpack(fields))

for index, field in ipairs(fields) do
  if index > page.READ_AT_ONCE or page.is_full() then
    return page.reply(fields[index - 1])
  end
  local value = map.live_value(values[index])
  if value then
    page.add(field, value)
  end
end
return page.reply("")
