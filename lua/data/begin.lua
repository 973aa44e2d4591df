-- One poll for a transaction's lock. The grant brings the values.
--
-- KEYS     those of `data`
-- ARGS     tokens: number      how many, up to the holder's own, to reserve for the calls that share it
--          has_own_once: flag  the first `once` key is that of the caller that polls
--          most_bytes: number  of all the values together
--          separator: text     which no value has in it
-- Replies  held <token> <now> <expiry> <since> <the objections of `data`>
--               <the position of a key of another type, or 0> <bytes in all>,
--               then, unless that is too many, for each key: <separator><its bytes, or -1> <its value>
--          objected <the objections of `data`>, if there is one to the caller that polls
--          and the refusals of `turn`
local data = require("include.data")
local hold = require("include.hold")
local text = require("include.text")
local turn = require("include.turn")

data.load()
hold.token_step = ARGS.tokens
local is_objected = ARGS.has_own_once and data.objection(1)
local reply = turn.ask(is_objected and "objected")
if not hold.own() then
  return is_objected and "objected\n" .. data.objections() or reply
end

local values, bytes = {}, 0
for index = 1, #data.keys do
  local value = data.values[index]
  values[index] = ARGS.separator .. (value and text.number(#value) .. " " .. value or "-1 ")
  bytes = bytes + (value and #value or 0)
end
local objections = "0"
if #data.step_lives > (ARGS.has_own_once and 1 or 0) then
  objections = data.objections()
end
local sent = bytes <= ARGS.most_bytes and table.concat(values) or ""
return reply .. "\n" .. objections .. string.format("\n%d\n%.0f\n", data.other_type(), bytes) .. sent
