-- A receipt says how a hold ended, so that a repeated request gets the same answer and a late acquire takes
-- nothing. Receipts kept in the record cost no command; they are fixed-width, oldest first.
local clock = require("include.clock")
local text = require("include.text")

local receipts = { LIFE_MS = 60000 }

local RECEIPT_WIDTH = 47 -- "#", id (32), outcome (1), expiry (13)
local MARKED_ID_WIDTH = 33
local USUAL_RECEIPTS, MOST_RECEIPTS = 256, 4000
local OUTCOMES = {
  a = "abandoned",
  c = "completed",
  e = "ended", -- lapsed and then released, so that nothing may bring it back
  f = "forced",
  h = "handed-off",
  l = "lapsed",
  r = "released",
}

-- Cuts the receipts out of a record. Redis hashes every byte of each string that Lua makes, so it cuts once.
function receipts.unexpired(stored, first, last)
  while first < last and tonumber(stored:sub(first + 34, first + 46)) <= clock.now do
    first = first + RECEIPT_WIDTH
  end
  return stored:sub(first, last)
end

function receipts.find(lock, id)
  local _, id_end = lock.receipts:find("#" .. id, 1, true)
  if id_end then
    return OUTCOMES[lock.receipts:sub(id_end + 1, id_end + 1)]
  end
end

-- Adds receipts to the record itself, as it must for other holds, whose receipt keys are not in KEYS.
function receipts.add(lock, ids, outcome)
  local added, ending = {}, outcome:sub(1, 1) .. text.number(clock.now + receipts.LIFE_MS)
  for at = 1, #ids, MARKED_ID_WIDTH do
    added[#added + 1] = "#" .. ids:sub(at + 1, at + MARKED_ID_WIDTH - 1) .. ending
  end
  local all, most_bytes = lock.receipts .. text.concat(added, ""), MOST_RECEIPTS * RECEIPT_WIDTH
  lock.receipts = #all > most_bytes and all:sub(-most_bytes) or all
end

function receipts.remove(lock, id)
  lock.receipts = lock.receipts:gsub("#" .. id .. "%a%d+", "")
end

-- Past this size each receipt gets its own key, which costs a command but keeps the record small.
function receipts.has_room(lock)
  return #lock.receipts + #lock.queue < USUAL_RECEIPTS * RECEIPT_WIDTH
end

return receipts
