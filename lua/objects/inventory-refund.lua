-- Lowers an id's sales to each line's units. A refund that comes before its sale caps that sale.
--
-- KEYS     those of include/order.lua, which has further replies
-- Replies  confirmed <units>  only for one inventory, since a cart's refund is whole
--          refunded, not-sold
local order = require("include.order")
local text = require("include.text")

-- A refunded record has 0 units only if its id never bought.
local function next_for(each)
  local sale, keep = each.sale, each.units
  if not sale and keep == 0 then
    return { record = { status = "refunded", units = 0, owner = "" } }
  elseif not sale then
    return keep < each.cap
      and { held = each.held, record = { status = "not-sold", units = keep, owner = "" } }
  elseif sale.status == "confirmed" and keep == 0 then
    return { record = { status = "refunded", units = math.max(1, sale.units), owner = sale.owner } }
  elseif sale.status == "confirmed" and keep < sale.units then
    return { record = { status = "confirmed", units = keep, owner = sale.owner } }
  end
end

return order.change(function(lines)
  local reply = "not-sold"
  for _, each in ipairs(lines) do
    each.next = next_for(each) or nil
    local record = each.next and each.next.record or each.record
    if record.status == "confirmed" then
      reply = text.reply({ "confirmed", record.units })
    elseif record.status == "refunded" and record.units > 0 then
      reply = "refunded"
    end
  end
  return reply, true
end)
