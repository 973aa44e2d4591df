-- Ends a reservation. It never undoes a sale.
--
-- KEYS     sales, reservations, cleared, asked, receipt
-- Replies  cancelled
--          confirmed <units>, refunded <units>
--          late <the stamp to follow> <now in microseconds>
local order = require("include.order")
local reservations = require("include.reservations")
local sales = require("include.sales")

return order.change(function(_, sale)
  if sale then
    return sales.reply(sale)
  end
  local held = reservations.find(ARGS.id)
  return "cancelled", held and function()
    reservations.remove({ held })
  end
end)
