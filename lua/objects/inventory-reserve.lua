-- Holds units for an id, or renews its reservation. It clears out some that have expired.
--
-- KEYS     sales, reservations, cleared, asked, receipt
-- ARGS     units: number
--          owner: text        32 hex digits, or empty
--          per_owner: number  0 for no limit
--          ttl_ms: number
-- Replies  reserved <units> <expiry> <now>
--          confirmed <units>, refunded <units>
--          sold-out, over-limit, mismatch, full
--          late <the stamp to follow> <now in microseconds>
local clock = require("include.clock")
local order = require("include.order")
local reservations = require("include.reservations")
local sales = require("include.sales")
local text = require("include.text")

-- Keeps each key under 75 MB. A sale takes fewer than its reservation did, so a confirm always has room.
local MOST_ENTRIES = 500000
-- Duplicates that race each other need not each renew.
local LEAST_RENEWAL_MS = 1000

local wanted = { id = ARGS.id, units = ARGS.units, owner = ARGS.owner, expiry = clock.now + ARGS.ttl_ms }

local function reserved(held)
  return text.reply({ "reserved", held.units, held.expiry })
end

local function renew(held, is_overtaken)
  if held.units ~= wanted.units or held.owner ~= wanted.owner then
    return "mismatch"
  end
  local moved_ms = math.abs(wanted.expiry - held.expiry)
  if moved_ms == 0 or (is_overtaken and moved_ms < LEAST_RENEWAL_MS) then
    return reserved(held)
  end
  return reserved(wanted), function()
    reservations.add(wanted)
    reservations.remove({ held })
  end
end

local function is_over_limit(totals)
  if ARGS.per_owner == 0 then
    return false
  end
  local owned = sales.sold_to(ARGS.owner) + reservations.live_units(ARGS.owner, totals.bits)
  return ARGS.units > ARGS.per_owner - owned
end

local function has_room(totals, expired)
  local growth = #reservations.members_of({ wanted }) - #reservations.members_of(expired)
  return totals.sales + redis.call("ZCARD", reservations.key) + growth <= MOST_ENTRIES
end

local function reserve(totals, lapsed)
  if ARGS.units > ARGS.stock - totals.sold - reservations.live_units(reservations.ALL, totals.bits) then
    return "sold-out"
  end
  if is_over_limit(totals) then
    return "over-limit"
  end
  local expired = reservations.some_expired()
  if not has_room(totals, expired) then
    return "full"
  end
  expired[#expired + 1] = lapsed
  return reserved(wanted),
    function()
      local bits = reservations.bits_in(ARGS.units)
      if bits > totals.bits then
        sales.write({ bits = bits, stock = ARGS.stock })
      end
      reservations.add(wanted)
      reservations.remove(expired)
    end
end

local reply = order.change(function(totals, sale, is_overtaken)
  if sale then
    return sales.reply(sale)
  end
  local held = reservations.find(ARGS.id)
  if held and held.is_live then
    return renew(held, is_overtaken)
  end
  return reserve(totals, held)
end)

-- The time is no part of the receipt, so a repeat is told what is left by then.
return text.reply({ reply, clock.now })
