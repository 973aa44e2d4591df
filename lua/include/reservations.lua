-- An inventory's reservations: a sorted set in order of name. Each has the members
--   id:<id>:<expiry>:<units>:<owner>     to find it
--   until:<expiry>:<id>:<units>:<owner>  to clear it out
--   <group>:<bit>:<expiry>:<id>          for each bit set in its units, in the groups "all" and its owner
-- So live units are added up with one count for each bit, however many reservations have expired.
-- The date on which a finished id is forgotten is kept here too, with no units, as until:<expiry>:<id>.
local clock = require("include.clock")
local text = require("include.text")

local reservations = { ALL = "all" }

local MOST_LISTED = 100

-- The start of the members of a group's reservations that have this bit set.
local function bit_prefix(group, bit)
  return text.join({ group, bit, "" }, ":")
end

function reservations.bits_in(units)
  local bits = 0
  while 2 ^ bits <= units do
    bits = bits + 1
  end
  return bits
end

local function add_members(members, held)
  local id, expiry, units, owner = held.id, text.number(held.expiry), held.units, held.owner
  members[#members + 1] = text.join({ "until", expiry, id, units, owner }, ":")
  if not units then
    return
  end
  members[#members + 1] = text.join({ "id", id, expiry, units, owner }, ":")
  for bit = 0, reservations.bits_in(units) - 1 do
    if math.floor(units / 2 ^ bit) % 2 == 1 then
      members[#members + 1] = bit_prefix(reservations.ALL, bit) .. expiry .. ":" .. id
      if owner ~= "" then
        members[#members + 1] = bit_prefix(owner, bit) .. expiry .. ":" .. id
      end
    end
  end
end

function reservations.members_of(list)
  local members = {}
  for _, held in ipairs(list) do
    add_members(members, held)
  end
  return members
end

-- Returns the id's reservation if it is live, and then whichever is stored. ";" is the character after ":".
function reservations.find(key, id)
  local found = redis.call("ZRANGEBYLEX", key, "[id:" .. id .. ":", "(id:" .. id .. ";")[1]
  local expiry, units, owner = (found or ""):match("^id:%x+:(%d+):(%d+):(%x*)$")
  local stored = found and { id = id, expiry = tonumber(expiry), units = tonumber(units), owner = owner }
  return stored and stored.expiry > clock.now and stored or nil, stored
end

-- One command for a group with few members. For a larger group it returns nothing.
local function listed_units(key, group)
  local from, to = "[" .. group .. ":", "(" .. group .. ";"
  local members = redis.call("ZRANGEBYLEX", key, from, to, "LIMIT", "0", tostring(MOST_LISTED))
  local units = 0
  for _, member in ipairs(members) do
    local bit, expiry = member:match(":(%d+):(%d+):")
    units = units + (tonumber(expiry) > clock.now and 2 ^ tonumber(bit) or 0)
  end
  return #members < MOST_LISTED and units
end

local function counted_units(key, group, bits)
  local units = 0
  for bit = 0, bits - 1 do
    local prefix = bit_prefix(group, bit)
    local from = "[" .. prefix .. text.number(clock.now + 1)
    units = units + 2 ^ bit * redis.call("ZLEXCOUNT", key, from, "(" .. prefix .. ";")
  end
  return units
end

-- `bits` is enough for the units of every reservation.
function reservations.live_units(key, group, bits)
  return bits > 1 and listed_units(key, group) or counted_units(key, group, bits)
end

return reservations
