-- When a taker will give its ticket back if its work fails, a loan records who the taker is and when the
-- ticket expires.
local clock = require("include.clock")
local text = require("include.text")

local loan = {}

function loan.parse(stored)
  local taker_id, ticket_expiry = (stored or ""):match("^(%x+) (%d+)")
  return taker_id and { taker_id = taker_id, ticket_expiry = tonumber(ticket_expiry) }
end

function loan.save(key, taker_id, ticket_expiry, least_life_ms)
  local life = math.max(ticket_expiry - clock.now, least_life_ms)
  redis.call("SET", key, text.join({ taker_id, ticket_expiry }, " "), "PX", text.number(life))
end

return loan
