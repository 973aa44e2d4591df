-- A holder is one grant: a token, an expiry and a set of hold ids. Each id is marked "#" while it is held,
-- or "!" once it has been handed off and waits for its taker.
--
-- Parsing a thousand readers would make every script slow. So between sweeps, a crowd of like holders stays
-- as text in `lock.crowd`, and only its first and those that a script asks for are in `lock.holders`.
local clock = require("include.clock")
local receipts = require("include.receipts")
local text = require("include.text")

local holders = { NO_CROWD = { entries = "", count = 0, permits = 0 } }

local LEAST_CROWD_BYTES = 4000

local function parse(lock, entries)
  local lapsed = {}
  for names, token, mode, permits, limit, since, expiry, ids, label in
    entries:gmatch("([^ ;]-)(%d+) (%a) (%d+) (%d+) (%d+) (%d+) (%S+) ([^;]*);")
  do
    if tonumber(expiry) > clock.now then
      lock.holders[#lock.holders + 1] = {
        names = names,
        token = tonumber(token),
        mode = mode,
        permits = tonumber(permits),
        limit = tonumber(limit),
        since = tonumber(since),
        expiry = tonumber(expiry),
        ids = ids,
        label = label,
      }
    elseif ids:sub(1, 1) == "#" then
      lapsed[#lapsed + 1] = ids
    end
  end
  if #lapsed > 0 then
    receipts.add(lock, table.concat(lapsed), "lapsed")
  end
end

-- Moves the entry that has the byte `at` out of the crowd.
local function single_out(lock, at)
  local crowd = lock.crowd
  local first, last = at, crowd.entries:find(";", at, true)
  while first > 1 and crowd.entries:byte(first - 1) ~= 59 do -- ";"
    first = first - 1
  end
  parse(lock, crowd.entries:sub(first, last))
  crowd.entries = crowd.entries:sub(1, first - 1) .. crowd.entries:sub(last + 1)
  crowd.permits = crowd.permits - crowd.permits / crowd.count
  crowd.count = crowd.count - 1
end

local function parse_crowd(lock)
  parse(lock, lock.crowd.entries)
  lock.crowd = holders.NO_CROWD
end

function holders.all(lock)
  parse_crowd(lock)
  return lock.holders
end

-- Gives `has_room(lock, ...)`. A crowd may count lapsed holders, so a no is checked with the crowd parsed.
function holders.leave_room(lock, has_room, ...)
  local answer = has_room(lock, ...)
  if answer or lock.crowd.count == 0 then
    return answer
  end
  parse_crowd(lock)
  return has_room(lock, ...)
end

function holders.load(lock, entries, allows_crowd)
  if allows_crowd and #entries >= LEAST_CROWD_BYTES and clock.now < lock.sweep_at then
    local first_end = entries:find(";", 1, true)
    parse(lock, entries:sub(1, first_end))
    local first, rest = lock.holders[1], entries:sub(first_end + 1)
    local count = text.count(rest, ";")
    lock.crowd = { entries = rest, count = count, permits = count * (first and first.permits or 0) }
    local is_alike = first
      and (first.mode == "r" or count == text.count(rest, entries:match("%d( %a %d+ %d+ )")))
    if not is_alike then
      parse_crowd(lock)
    end
  elseif entries ~= "" then
    parse(lock, entries)
  end
end

function holders.format(lock)
  local parts = {}
  for index, holder in ipairs(lock.holders) do
    local terms = string.format("%.0f %s %.0f %.0f ", holder.token, holder.mode, holder.permits, holder.limit)
    local times = string.format("%.0f %.0f ", holder.since, holder.expiry)
    parts[index] = holder.names .. terms .. times .. holder.ids .. " " .. holder.label .. ";"
  end
  parts[1] = (parts[1] or "") .. lock.crowd.entries
  return table.concat(parts)
end

-- Holders are in order of limit and then of age, so the first holder has the smallest limit, which binds.
function holders.add(lock, holder)
  if lock.crowd.count > 0 and holder.limit ~= (lock.holders[1] or {}).limit then
    parse_crowd(lock)
  end
  local at = #lock.holders + 1
  while at > 1 and lock.holders[at - 1].limit > holder.limit do
    at = at - 1
  end
  table.insert(lock.holders, at, holder)
end

function holders.count(lock)
  return #lock.holders + lock.crowd.count
end

function holders.find(lock, marked_id)
  local at = lock.crowd.count > 0 and lock.crowd.entries:find(marked_id, 1, true)
  if at then
    single_out(lock, at)
  end
  for _, holder in ipairs(lock.holders) do
    if holder.ids:find(marked_id, 1, true) then
      return holder
    end
  end
end

function holders.count_holds(holder)
  return #holder.ids / 33
end

function holders.remove(lock, removed)
  for index, holder in ipairs(lock.holders) do
    if holder == removed then
      return table.remove(lock.holders, index)
    end
  end
end

-- Removes one hold. If the holder has no other, it is removed too, and returned.
function holders.drop_hold(lock, marked_id)
  local holder = holders.find(lock, marked_id)
  if holder then
    holder.ids = holder.ids == marked_id and "" or holder.ids:gsub(marked_id, "")
    if holder.ids == "" then
      return holders.remove(lock, holder)
    end
  end
end

return holders
