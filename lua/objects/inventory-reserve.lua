-- Holds each line's units for an id, or renews or resizes its reservations.
--
-- KEYS     those of include/order.lua, which has further replies
-- ARGS     ttl_ms: number  0 for the default, which never shortens a reservation
--          resizes: flag
-- Replies  reserved <units of each> <expiry> <now>
--          sold-out <item>, over-limit <item>, mismatch <item>
local clock = require("include.clock")
local line = require("include.line")
local order = require("include.order")
local text = require("include.text")

local DEFAULT_TTL_MS = 600000
-- Duplicates that race each other need not each renew.
local LEAST_RENEWAL_MS = 1000

local function expiry_for(lines)
  local longest = clock.now + DEFAULT_TTL_MS
  for _, each in ipairs(lines) do
    longest = math.max(longest, each.held and each.held.expiry or 0)
  end
  return ARGS.ttl_ms > 0 and clock.now + ARGS.ttl_ms or longest
end

local function reserve(lines, is_overtaken)
  local expiry = expiry_for(lines)
  local soonest = expiry
  for _, each in ipairs(lines) do
    local held = each.held
    local is_resized = held and held.units ~= each.units
    local is_mismatch = each.owner ~= ARGS.owner or (is_resized and not ARGS.resizes)
    local refusal = is_mismatch and "mismatch" or line.refusal(each, each.units)
    if refusal then
      return order.refusal(refusal, each)
    end
    if
      held
      and not is_resized
      and math.abs(expiry - held.expiry) < (is_overtaken and LEAST_RENEWAL_MS or 1)
    then
      soonest = math.min(soonest, held.expiry)
    else
      each.next = { held = { id = ARGS.id, units = each.units, owner = ARGS.owner, expiry = expiry } }
    end
  end
  return text.reply({ order.agreement("reserved"), soonest }), true
end

-- The time is no part of the receipt, so a repeat is told what is left by then.
return text.reply({ order.change_unless_finished(reserve, true), clock.now })
