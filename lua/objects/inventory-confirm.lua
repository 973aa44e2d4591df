-- Turns a live reservation into a sale.
--
-- KEYS     sales, reservations, cleared, asked, receipt
-- Replies  confirmed <units>, refunded <units>
--          expired
--          late <the stamp to follow> <now in microseconds>
local order = require("include.order")
local reservations = require("include.reservations")
local sales = require("include.sales")

return order.change(function(totals, sale)
  if sale then
    return sales.reply(sale)
  end
  local held = reservations.find(ARGS.id)
  if not (held and held.is_live) then
    return "expired"
  end
  return sales.reply({ status = "confirmed", units = held.units }),
    function()
      sales.confirm(totals, held)
      reservations.remove({ held })
    end
end)
