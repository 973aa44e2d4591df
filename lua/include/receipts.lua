-- A receipt says how a hold ended, so that a repeated request gets the same answer and a late acquire takes
-- nothing. Receipts kept in the record cost no command; they are fixed-width, oldest first.
local clock = require("include.clock")
local text = require("include.text")

local receipts = { LIFE_MS = 60000 }

local RECEIPT_WIDTH = 47 -- "#", id (32), outcome (1), expiry (13)
local USUAL_RECEIPTS = 256
local MOST_RECEIPTS = 4000
local OUTCOMES = {
  a = "abandoned",
  c = "completed",
  e = "ended", -- lapsed and then released, on a quorum's node, which therefore must not restore it
  f = "forced",
  h = "handed-off",
  l = "lapsed",
  r = "released",
}

function receipts.drop_expired(lock)
  local at = 1
  while at < #lock.receipts and tonumber(lock.receipts:sub(at + 34, at + 46)) <= clock.now do
    at = at + RECEIPT_WIDTH
  end
  lock.receipts = lock.receipts:sub(at)
end

function receipts.find(lock, id)
  local _, id_end = lock.receipts:find("#" .. id, 1, true)
  return id_end and OUTCOMES[lock.receipts:sub(id_end + 1, id_end + 1)]
end

-- Adds receipts to the record itself, as it must for other holds, whose receipt keys are not in KEYS.
function receipts.add(lock, ids, outcome)
  local added, ending = {}, outcome:sub(1, 1) .. text.number(clock.now + receipts.LIFE_MS)
  for id in ids:gmatch("%x+") do
    added[#added + 1] = "#" .. id .. ending
  end
  lock.receipts = (lock.receipts .. text.concat(added, "")):sub(-MOST_RECEIPTS * RECEIPT_WIDTH)
end

function receipts.remove(lock, id)
  lock.receipts = lock.receipts:gsub("#" .. id .. "%a%d+", "")
end

-- Past this size each receipt gets its own key, which costs a command but keeps the record small.
function receipts.has_room(lock)
  return #lock.receipts + #lock.queue < USUAL_RECEIPTS * RECEIPT_WIDTH
end

return receipts
