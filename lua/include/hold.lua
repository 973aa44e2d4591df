-- One caller's hold across all of its names.
--
-- KEYS     the record of each name, the hold's receipt key, then the script's own keys
-- ARGS     id: text  the hold's secret
local clock = require("include.clock")
local holders = require("include.holders")
local receipts = require("include.receipts")
local record = require("include.record")
local text = require("include.text")

local hold =
  { id = ARGS.id, locks = {}, is_in_use = false, outcome = false, receipt_key = false, token_step = 1 }

local MOST_NAMES_BYTES = 4096

-- Reads everything in one command, and returns the values of the script's own keys.
function hold.load(own_key_count)
  local stored = redis.call("MGET", unpack(KEYS))
  local name_count = #KEYS - 1 - (own_key_count or 0)
  hold.receipt_key, hold.outcome = KEYS[name_count + 1], stored[name_count + 1]
  hold.has_receipt_key = hold.outcome
  for index = 1, name_count do
    local lock = record.parse(KEYS[index], stored[index], true)
    -- If the hold has lapsed inside a crowd, this leaves its receipt.
    holders.find(lock, hold.id)
    hold.is_in_use = hold.is_in_use or holders.count(lock) > 0 or lock.queue ~= ""
    hold.locks[index], hold.outcome = lock, hold.outcome or receipts.find(lock, hold.id)
  end
  return unpack(stored, name_count + 2, #KEYS)
end

function hold.save()
  if hold.needs_receipt_key then
    redis.call("SET", hold.receipt_key, hold.outcome, "PX", text.number(receipts.LIFE_MS))
  end
  for _, lock in ipairs(hold.locks) do
    record.save(lock)
  end
end

-- For steps that free something. Redis at `maxmemory` lets a script go on writing once it has deleted a key.
function hold.save_even_if_full()
  if not pcall(hold.save) then
    redis.call("DEL", hold.receipt_key)
    hold.needs_receipt_key = hold.needs_receipt_key or hold.has_receipt_key
    hold.save()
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

-- On a quorum, a step can overtake the request that tells a slow node which token the others chose.
function hold.adopt(token)
  local own = hold.own()
  for index, holder in ipairs(own or {}) do
    holder.token, hold.locks[index].token = token, math.max(hold.locks[index].token, token)
  end
  return own
end

-- Only the first outcome is kept, so that every repeat of a request gets the same answer.
function hold.finish(outcome)
  if not hold.outcome then
    hold.outcome = outcome
    hold.needs_receipt_key = hold.has_receipt_key or not receipts.has_room(hold.locks[1])
    if not hold.needs_receipt_key then
      receipts.add(hold.locks[1], "#" .. hold.id, outcome)
    end
  end
end

-- Lets a hold that has only lapsed or been refused still get another outcome.
function hold.take_back_lapse()
  if hold.outcome == "lapsed" or hold.outcome == "abandoned" then
    for _, lock in ipairs(hold.locks) do
      receipts.remove(lock, hold.id)
    end
    hold.outcome = nil
  end
end

-- A token comes from the clock, unless a quorum proposes one that is above every name's last token.
function hold.next_token(proposed)
  local token, fits = clock.micros, proposed
  for _, lock in ipairs(hold.locks) do
    token = math.max(token, lock.token + hold.token_step)
    fits = fits and lock.token > 0 and proposed > lock.token
  end
  for _, lock in ipairs(hold.locks) do
    lock.token = fits and proposed or token
  end
  return hold.locks[1].token
end

-- A multi-lock's holder says which names it holds together, so that an operator can free them all.
-- If they are too long, it has an empty pair of braces for each.
function hold.names_together()
  if #hold.locks == 1 then
    return ""
  end
  local names = ""
  for _, lock in ipairs(hold.locks) do
    names = names .. lock.key:match("{[^{]*$")
  end
  return #names <= MOST_NAMES_BYTES and names or string.rep("{}", #hold.locks)
end

function hold.grant(want, ttl, label, proposed_token)
  local token, names = hold.next_token(proposed_token), hold.names_together()
  for _, lock in ipairs(hold.locks) do
    holders.add(lock, {
      names = names,
      token = token,
      mode = want.mode,
      permits = want.permits,
      limit = want.limit,
      since = clock.now,
      expiry = clock.now + ttl,
      ids = "#" .. hold.id,
      label = label,
    })
  end
end

function hold.reply_held()
  local holder = hold.own()[1]
  return string.format("held\n%.0f\n%.0f\n%.0f\n%.0f", holder.token, clock.now, holder.expiry, holder.since)
end

function hold.reply_lost(token)
  local reason = hold.outcome ~= "ended" and hold.outcome or "lapsed"
  for _, lock in ipairs(hold.locks) do
    if reason == "lapsed" and token and lock.token > token then
      reason = "taken"
    end
  end
  return text.reply({ "lost", reason, clock.now })
end

-- Records the end of a hold that has been taken off its records, and gives the reply. `own` is what
-- `hold.own` gave before that, which for a repeated request is nothing.
function hold.release(own, token)
  hold.finish(own and "released" or "lapsed")
  hold.save_even_if_full()
  if hold.outcome ~= "released" then
    return hold.reply_lost(token)
  end
  return own and "released\n" .. text.number(clock.now - own[1].since) or "already-released"
end

return hold
