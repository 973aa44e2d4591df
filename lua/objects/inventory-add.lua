-- Adds units to one inventory, once for each id. Negative units take back only what is available.
--
-- KEYS     those of include/order.lua, which has further replies
-- Replies  added <the units that moved>
local line = require("include.line")
local order = require("include.order")
local text = require("include.text")

return order.change(function(lines)
  local only = lines[1]
  if only.record then
    return text.reply({ "added", only.record.units })
  end
  local units = only.units < 0 and 0 - line.available(only, -only.units) or only.units
  only.next = { record = { status = "added", units = units, owner = "" } }
  return text.reply({ "added", units }), true
end)
