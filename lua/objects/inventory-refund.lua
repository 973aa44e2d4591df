-- Puts a sale's units back on sale, once.
--
-- KEYS     sales, reservations, cleared, asked, receipt
-- Replies  refunded
--          not-sold
--          late <the stamp to follow> <now in microseconds>
local order = require("include.order")
local sales = require("include.sales")

return order.change(function(totals, sale)
  if not sale then
    return "not-sold"
  end
  return "refunded", sale.status == "confirmed" and function()
    sales.refund(totals, sale)
  end
end)
