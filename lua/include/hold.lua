-- One caller's hold across all of its names.
--
-- KEYS     the record of each name, the hold's receipt key, then the script's own keys
-- ARGS     id: text  the hold's secret
local clock = require("include.clock")
local holders = require("include.holders")
local receipts = require("include.receipts")
local record = require("include.record")
local text = require("include.text")

local hold = { id = ARGS.id, locks = {} }

-- Reads everything in one command, and returns the values of the script's own keys. The last
-- `unread_count` keys, which follow those, are left for the script to read if it needs them.
function hold.load(own_key_count, unread_count)
  local key_count = #KEYS - (unread_count or 0)
  local stored = redis.call("MGET", unpack(KEYS, 1, key_count))
  local name_count = key_count - 1 - (own_key_count or 0)
  hold.receipt_key, hold.outcome = KEYS[name_count + 1], stored[name_count + 1]
  for index = 1, name_count do
    hold.locks[index] = record.parse(KEYS[index], stored[index])
    hold.outcome = hold.outcome or receipts.find(hold.locks[index], hold.id)
  end
  return unpack(stored, name_count + 2, key_count)
end

function hold.save()
  for _, lock in ipairs(hold.locks) do
    record.save(lock)
  end
end

-- Returns the id's holder on each name, or nothing unless every name has it under one token.
function hold.find(marked_id, token)
  local found = {}
  for index, lock in ipairs(hold.locks) do
    local holder = holders.find(lock, marked_id)
    token = token or (holder and holder.token)
    if not holder or holder.token ~= token then
      return nil
    end
    found[index] = holder
  end
  return found
end

function hold.own(token)
  return hold.find("#" .. hold.id, token)
end

-- The first outcome stands, so that every repeat is told the same.
function hold.finish(outcome)
  if not hold.outcome then
    hold.outcome = outcome
    receipts.write(hold.locks[1], hold.receipt_key, hold.id, outcome)
  end
end

function hold.next_token()
  local token = clock.micros
  for _, lock in ipairs(hold.locks) do
    token = math.max(token, lock.token + 1)
  end
  for _, lock in ipairs(hold.locks) do
    lock.token = token
  end
  return token
end

function hold.grant(want, ttl, label)
  local token = hold.next_token()
  for _, lock in ipairs(hold.locks) do
    lock.holders[#lock.holders + 1] = {
      token = token,
      mode = want.mode,
      permits = want.permits,
      limit = want.limit,
      since = clock.now,
      expiry = clock.now + ttl,
      ids = "#" .. hold.id,
      label = label,
    }
  end
end

function hold.reply_held()
  local holder = hold.own()[1]
  return text.reply({ "held", holder.token, clock.now, holder.expiry, holder.since })
end

function hold.reply_lost(token)
  local reason = hold.outcome or "lapsed"
  for _, lock in ipairs(hold.locks) do
    if reason == "lapsed" and token and lock.token > token then
      reason = "taken"
    end
  end
  return text.reply({ "lost", reason })
end

return hold
