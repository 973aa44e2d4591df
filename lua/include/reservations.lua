-- An inventory's reservations: a sorted set in order of name, the second of KEYS. Each has the members
--   id:<id>:<expiry>:<units>:<owner>     to find it
--   until:<expiry>:<id>:<units>:<owner>  to clear it out
--   <group>:<bit>:<expiry>:<id>          for each bit set in its units, in the groups "all" and its owner
-- So live units are added up with one count for each bit, however many reservations have expired.
local clock = require("include.clock")
local text = require("include.text")

local reservations = { key = KEYS[2], ALL = "all" }

-- They have more members than any one reservation, so a backlog never makes the set grow.
local MOST_CLEARED = 25

-- The start of the members of a group's reservations that have this bit set.
local function bit_prefix(group, bit)
  return text.join({ group, bit, "" }, ":")
end

local function add_members(members, held)
  local id, expiry, units, owner = held.id, held.expiry, held.units, held.owner
  members[#members + 1] = text.join({ "id", id, expiry, units, owner }, ":")
  members[#members + 1] = text.join({ "until", expiry, id, units, owner }, ":")
  local ending = text.join({ expiry, id }, ":")
  for bit = 0, reservations.bits_in(units) - 1 do
    if math.floor(units / 2 ^ bit) % 2 == 1 then
      members[#members + 1] = bit_prefix(reservations.ALL, bit) .. ending
      if owner ~= "" then
        members[#members + 1] = bit_prefix(owner, bit) .. ending
      end
    end
  end
end

local function parsed(id, expiry, units, owner)
  local held = { id = id, expiry = tonumber(expiry), units = tonumber(units), owner = owner }
  held.is_live = held.expiry > clock.now
  return held
end

function reservations.bits_in(units)
  local bits = 0
  while 2 ^ bits <= units do
    bits = bits + 1
  end
  return bits
end

function reservations.members_of(list)
  local members = {}
  for _, held in ipairs(list) do
    add_members(members, held)
  end
  return members
end

-- It may have expired. In these ranges, ";" is the character after ":".
function reservations.find(id)
  local found = redis.call("ZRANGEBYLEX", reservations.key, "[id:" .. id .. ":", "(id:" .. id .. ";")[1]
  return found and parsed(found:match("^id:(%x+):(%d+):(%d+):(%x*)$"))
end

function reservations.some_expired()
  local before = "(until:" .. text.number(clock.now + 1)
  local found =
    redis.call("ZRANGEBYLEX", reservations.key, "[until:", before, "LIMIT", "0", tostring(MOST_CLEARED))
  local expired = {}
  for index, member in ipairs(found) do
    local expiry, id, units, owner = member:match("^until:(%d+):(%x+):(%d+):(%x*)$")
    expired[index] = parsed(id, expiry, units, owner)
  end
  return expired
end

-- `bits` is enough for the units of every reservation.
function reservations.live_units(group, bits)
  local units = 0
  for bit = 0, bits - 1 do
    local prefix = bit_prefix(group, bit)
    local from = "[" .. prefix .. text.number(clock.now + 1)
    units = units + 2 ^ bit * redis.call("ZLEXCOUNT", reservations.key, from, "(" .. prefix .. ";")
  end
  return units
end

-- One command, so a full database takes all of it or none.
function reservations.add(held)
  local scored = {}
  for index, member in ipairs(reservations.members_of({ held })) do
    scored[2 * index - 1] = "0"
    scored[2 * index] = member
  end
  redis.call("ZADD", reservations.key, unpack(scored))
end

function reservations.remove(list)
  if #list > 0 then
    redis.call("ZREM", reservations.key, unpack(reservations.members_of(list)))
  end
end

return reservations
