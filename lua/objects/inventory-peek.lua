-- Reads an inventory. It notes a new stock, but makes no inventory where there is none.
--
-- KEYS     sales, reservations
-- ARGS     stock: number  -1 to only read
--          stamp: number  when the caller asked, in microseconds
-- Replies  levels <the stored stock, or -1> <units added> <units reserved> <units sold>
local clock = require("include.clock")
local reservations = require("include.reservations")
local sales = require("include.sales")
local text = require("include.text")

local sales_key, reservations_key = KEYS[1], KEYS[2]
local totals = sales.read(sales_key, "", "")

if ARGS.stock >= 0 and totals.stock >= 0 and ARGS.stock ~= totals.stock and ARGS.stamp >= totals.changed then
  local changed = math.max(totals.changed, math.min(ARGS.stamp, clock.micros))
  -- A full database must still be readable.
  redis.pcall("HSET", sales_key, "stock", text.number(ARGS.stock), "changed", text.number(changed))
end
local reserved = reservations.live_units(reservations_key, reservations.ALL, totals.bits)
return text.reply({ "levels", totals.stock, totals.added, reserved, totals.sold })
