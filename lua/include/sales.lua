-- An inventory's sales: a hash, with the fields
--   <id>           its record, "<status> <units> <owner>". The status is confirmed, refunded, added, or
--                  not-sold for an id whose sale a refund has capped at those units
--   until:<id>     when that record is forgotten, if ever
--   partial:<id>   set with the first item of a cart's sale, and deleted after the last. A full database can
--                  stop the script between two inventories, and this field lets a retry sell the rest
--   owner:<owner>  the units sold to that owner
--   sold, added    the units in all
--   sales          how many entries the hash counts as
--   stock          the last that a call gave
--   bits           how many the largest reservation's units have had
--   changed        the stamp of the latest change
local clock = require("include.clock")
local text = require("include.text")

local sales = {}

-- Put before `sold` once there is a record that release 0.3.0 would misjudge, so that its sums fail.
local MARK = "!"
local TOTALS = { "stock", "sales", "bits", "changed", "added" }

-- Returns the totals, the id's record unless it is forgotten, and then whichever record is stored.
function sales.read(key, id, owner)
  local found =
    redis.call("HMGET", key, id, "until:" .. id, "owner:" .. owner, "sold", "partial:" .. id, unpack(TOTALS))
  local mark, sold = (found[4] or "0"):match("^(%D?)(%d+)$")
  local totals = { key = key, mark = mark, sold = tonumber(sold), owner = owner, owned = found[3] }
  totals.is_partial = found[5]
  for index, name in ipairs(TOTALS) do
    totals[name] = tonumber(found[5 + index] or (name == "stock" and "-1" or "0"))
  end
  local status, units, buyer = (found[1] or ""):match("^(%S+) (%S+) (%x*)$")
  local expiry = tonumber(found[2] or "0")
  local stored = status and { status = status, units = tonumber(units), owner = buyer, expiry = expiry }
  return totals, (expiry == 0 or expiry > clock.now) and stored or nil, stored
end

function sales.sold_to(totals, owner)
  if owner == totals.owner then
    return tonumber(totals.owned or "0")
  end
  return tonumber(redis.call("HGET", totals.key, "owner:" .. owner) or "0")
end

function sales.units_sold(record)
  return record and record.status == "confirmed" and record.units or 0
end

-- Adds to `fields` all that changes when `record` takes the place of `earlier`.
function sales.record(fields, totals, id, record, earlier)
  local status, more = record.status, sales.units_sold(record) - sales.units_sold(earlier)
  local is_plain = record.expiry == 0 and (status == "confirmed" or status == "refunded")
  fields[id] = text.join({ status, record.units, record.owner }, " ")
  fields.sold = (is_plain and totals.mark or MARK) .. text.number(totals.sold + more)
  fields["partial:" .. id] = totals.is_partial and 1 or nil
  fields.added = status == "added" and totals.added + record.units or nil
  if record.owner ~= "" and more ~= 0 then
    fields["owner:" .. record.owner] = sales.sold_to(totals, record.owner) + more
    -- An owner's total outlasts a sale that is forgotten, so it is an entry of its own.
    fields.sales = fields.sales + (more > 0 and record.expiry > 0 and not totals.owned and 1 or 0)
  end
end

-- One command, so a full database takes all of it or none.
function sales.write(key, fields)
  local flat = {}
  for name, value in pairs(fields) do
    flat[#flat + 1] = name
    flat[#flat + 1] = type(value) == "number" and text.number(value) or value
  end
  redis.call("HSET", key, unpack(flat))
end

return sales
