-- Sells each line's units, from the id's reservation and then from what is available. Units of -1 stand for
-- those that are reserved.
--
-- KEYS     those of include/order.lua, which has further replies
-- Replies  confirmed <units of each>
--          expired <item>, sold-out <item>, over-limit <item>, mismatch <item>, no-owner <item>
local line = require("include.line")
local order = require("include.order")

return order.change_unless_finished(function(lines)
  for _, each in ipairs(lines) do
    if each.units < 0 and not each.held then
      return order.refusal("expired", each)
    end
    local units = math.min(each.units < 0 and each.held.units or each.units, each.cap)
    local refusal = ARGS.owner ~= "" and ARGS.owner ~= each.owner and "mismatch" or line.refusal(each, units)
    if refusal then
      return order.refusal(refusal, each)
    end
    each.next = { record = { status = "confirmed", units = units, owner = each.owner } }
    each.units = units
  end
  lines[1].totals.is_partial = #lines > 1
  return order.agreement("confirmed"), true
end, true)
