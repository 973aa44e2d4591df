-- Looks up one id of an inventory.
--
-- KEYS     sales, reservations
-- ARGS     id: text  32 hex digits
-- Replies  reserved <units> <expiry> <now>
--          confirmed <units>, refunded <units>, absent
local clock = require("include.clock")
local reservations = require("include.reservations")
local sales = require("include.sales")
local text = require("include.text")

local _, record = sales.read(KEYS[1], ARGS.id, "")
if record and record.status ~= "not-sold" then
  return text.reply({ record.status, record.units })
end
local held = reservations.find(KEYS[2], ARGS.id)
return held and text.reply({ "reserved", held.units, held.expiry, clock.now }) or "absent"
