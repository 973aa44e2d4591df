-- One poll for a transaction's lock. The grant brings the values.
--
-- KEYS     those of `data`
-- ARGS     most_bytes: number  of all the values together
--          separator: text     which no value has in it
-- Replies  held <token> <now> <expiry> <since> <the position of a key of another type, or 0> <bytes in all>,
--               then, unless that is too many, for each key: <separator><its bytes, or -1> <its value>
--          stored <payload> <extra>, if the `once` key is done
--          running <ms left of the claim on the `once` key> <its label>
--          and the refusals of `turn`
local data = require("include.data")
local hold = require("include.hold")
local text = require("include.text")
local turn = require("include.turn")

data.load()
local reply = turn.ask(data.once_objection())
if not hold.own() then
  return reply
end

local values, bytes = {}, 0
for index = 1, #data.keys do
  local value = data.values[index]
  values[index] = ARGS.separator .. (value and text.number(#value) .. " " .. value or "-1 ")
  bytes = bytes + (value and #value or 0)
end
local sent = bytes <= ARGS.most_bytes and table.concat(values) or ""
return reply .. string.format("\n%d\n%.0f\n", data.other_type(), bytes) .. sent
