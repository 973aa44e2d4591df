-- An inventory's sales: a hash, which is the first of KEYS. Its fields are
--   <id>           "<confirmed or refunded> <units> <owner>"
--   owner:<owner>  the units sold to that owner
--   sold, sales    the units sold, and how many ids have a field
--   stock          the last that a call gave
--   bits           how many the largest reservation's units have had
--   changed        the stamp of the latest change
local text = require("include.text")

local sales = { key = KEYS[1] }

-- Returns the totals, and the sale of `id` if it has one.
function sales.read(id)
  local found = redis.call("HMGET", sales.key, "stock", "sold", "sales", "bits", "changed", id or "")
  local totals = {
    stock = tonumber(found[1] or "-1"),
    sold = tonumber(found[2] or "0"),
    sales = tonumber(found[3] or "0"),
    bits = tonumber(found[4] or "0"),
    changed = tonumber(found[5] or "0"),
  }
  local status, units, owner = (found[6] or ""):match("^(%a+) (%d+) (%x*)$")
  return totals, status and { id = id, status = status, units = tonumber(units), owner = owner }
end

function sales.sold_to(owner)
  return tonumber(redis.call("HGET", sales.key, "owner:" .. owner) or "0")
end

-- One command, so a full database takes all of it or none.
function sales.write(fields)
  local flat = {}
  for name, value in pairs(fields) do
    flat[#flat + 1] = name
    flat[#flat + 1] = type(value) == "number" and text.number(value) or value
  end
  redis.call("HSET", sales.key, unpack(flat))
end

local function record(totals, order, status, units)
  local fields = { sold = totals.sold + units, sales = totals.sales + (order.status and 0 or 1) }
  fields[order.id] = text.join({ status, order.units, order.owner }, " ")
  if order.owner ~= "" then
    fields["owner:" .. order.owner] = sales.sold_to(order.owner) + units
  end
  sales.write(fields)
end

function sales.confirm(totals, held)
  record(totals, held, "confirmed", held.units)
end

function sales.refund(totals, sale)
  record(totals, sale, "refunded", -sale.units)
end

function sales.reply(sale)
  return text.reply({ sale.status, sale.units })
end

return sales
