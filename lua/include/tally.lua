-- A running count of an inventory's reservations, which spares counting them while stock is ample. It may be
-- too high, but is never too low. It is one more member of their sorted set:
--   until:0:<how many other members>:<the units of those that expire after `since`>:<since>
-- Release 0.3.0 keeps no tally. It takes that member for an expired reservation, and so removes it whenever
-- it reserves. An inventory with no tally is counted afresh.
local clock = require("include.clock")
local reservations = require("include.reservations")
local text = require("include.text")

local tally = {}

-- Clearing this many expired reservations removes more members than one new reservation adds.
local MOST_CLEARED = 25

function tally.recount(count, bits)
  if not count.is_exact then
    count.members = redis.call("ZCARD", count.key) - (count.member and 1 or 0)
    count.units = reservations.live_units(count.key, reservations.ALL, bits)
    count.since = clock.now
    count.is_exact = true
  end
end

-- The same command finds some of the reservations and dates that are `due` to be cleared out.
function tally.read(key, bits)
  local before = "(until:" .. text.number(clock.now + 1)
  local found = redis.call("ZRANGEBYLEX", key, "[until:", before, "LIMIT", "0", tostring(1 + MOST_CLEARED))
  local count = { key = key, due = {} }
  for _, member in ipairs(found) do
    local expiry, id, units, owner = member:match("^until:(%d+):(%x+):?(%d*):?(%x*)$")
    if expiry == "0" then
      count.member, count.members, count.units, count.since =
        member, tonumber(id), tonumber(units), tonumber(owner)
    elseif units == "" then
      table.insert(count.due, { id = id, expiry = tonumber(expiry) })
    else
      table.insert(count.due, { id = id, expiry = tonumber(expiry), units = tonumber(units), owner = owner })
    end
  end
  if not count.member then
    tally.recount(count, bits)
  end
  return count
end

local function units_after(time, list)
  local units = 0
  for _, held in ipairs(list) do
    units = units + (held.expiry > time and held.units or 0)
  end
  return units
end

local function without(members, others)
  local is_other, rest = {}, {}
  for _, member in ipairs(others) do
    is_other[member] = true
  end
  for _, member in ipairs(members) do
    rest[#rest + 1] = not is_other[member] and member or nil
  end
  return rest
end

-- Returns the members to add and to remove, with the tally's own, and by how many the set will grow.
function tally.replace(count, ended, begun)
  local old, new = reservations.members_of(ended), reservations.members_of(begun)
  local growth = #new - #old
  local units = count.units - units_after(count.since, ended) + units_after(0, begun)
  old[#old + 1] = count.member
  new[#new + 1] = text.join({ "until", 0, count.members + growth, units, count.since }, ":")
  return without(new, old), without(old, new), growth
end

return tally
