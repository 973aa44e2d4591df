-- Ends an id's reservations. It never undoes a sale.
--
-- KEYS     those of include/order.lua, which has further replies
-- Replies  cancelled
local order = require("include.order")

return order.change_unless_finished(function(lines)
  for _, each in ipairs(lines) do
    each.next = each.stored_hold and {}
  end
  return "cancelled", true
end)
