-- Ends a transaction's hold, and stores all of its writes and its `once` record, or nothing.
--
-- KEYS     those of `data`
-- ARGS     token: number
--          keep_ms: number  of the `once` record
--          payload: text
--          extra: text
--          changes: list    for each key: what was read, what to write, and for how long
-- Replies  released <ms held>, if the writes have landed
--          already-released, the same for a repeat
--          conflict <the position of a key that has changed, or 0 for a repeat>
--          stored <payload> <extra>, if the `once` key has been done meanwhile
--          running <ms left of the claim on the `once` key> <its label>
--          lost <reason>
local clock = require("include.clock")
local data = require("include.data")
local hold = require("include.hold")
local holders = require("include.holders")
local pace = require("include.pace")
local results = require("include.results")
local text = require("include.text")

-- In `changes`, a read or a write is "" if there was none, "-" for no value, or "=" and a value. A life is
-- "keep", "0" for no expiry, or milliseconds.
local function changed_key()
  for index = 1, #data.keys do
    local read, value = ARGS.changes[3 * index - 2], data.values[index]
    if read ~= "" and read ~= (value and "=" .. value or "-") then
      return index
    end
  end
  return data.other_type()
end

local function planned_writes()
  local sets, deletes = {}, {}
  for index, key in ipairs(data.keys) do
    local write, life = ARGS.changes[3 * index - 1], ARGS.changes[3 * index]
    if write == "-" then
      deletes[#deletes + 1] = key
    elseif write ~= "" then
      local has_none_to_keep = life == "keep" and not data.values[index]
      sets[#sets + 1] = { key = key, value = write:sub(2), life = has_none_to_keep and "0" or life }
    end
  end
  if ARGS.has_once then
    local value, life = results.format({
      token = ARGS.token,
      expiry = clock.now + ARGS.keep_ms,
      stale_ms = 0,
      fingerprint = "",
      details = "",
      payload = ARGS.payload,
      extra = ARGS.extra,
    })
    sets[#sets + 1] = { key = KEYS[#KEYS], value = value, life = life }
  end
  return sets, deletes
end

local function set_one(set)
  if set.life == "keep" then
    redis.call("SET", set.key, set.value, "KEEPTTL")
  elseif set.life == "0" then
    redis.call("SET", set.key, set.value)
  else
    redis.call("SET", set.key, set.value, "PX", set.life)
  end
end

-- A script that fails keeps its earlier writes, so all that a full database may refuse goes in one MSET.
local function set_together(sets)
  local pairs_to_set = {}
  for index, set in ipairs(sets) do
    pairs_to_set[2 * index - 1], pairs_to_set[2 * index] = set.key, set.value
    if set.life == "keep" then
      local left = redis.call("PTTL", set.key)
      set.life = left == -1 and "0" or text.number(math.max(1, left))
    end
  end
  redis.call("MSET", unpack(pairs_to_set))
  for _, set in ipairs(sets) do
    if set.life ~= "0" then
      redis.call("PEXPIRE", set.key, set.life)
    end
  end
end

local function write()
  local sets, deletes = planned_writes()
  if #sets == 1 then
    set_one(sets[1])
  elseif #sets > 1 then
    set_together(sets)
  end
  if #deletes > 0 then
    redis.call("DEL", unpack(deletes))
  end
end

local function release(outcome)
  for _, lock in ipairs(hold.locks) do
    local ended = holders.drop_hold(lock, "#" .. hold.id)
    if ended then
      pace.learn(lock, clock.now - ended.since)
    end
  end
  hold.finish(outcome)
  -- The reply must say what became of the writes, even if the lock is left to run out.
  pcall(hold.save_even_if_full)
end

data.load()
local own = hold.own(ARGS.token)
if hold.outcome == "completed" then
  return "already-released"
elseif hold.outcome == "abandoned" then
  return data.once_objection() or text.reply({ "conflict", 0 })
elseif not own or own[1].mode ~= "w" then
  release("lapsed")
  return hold.reply_lost(ARGS.token)
end

local objection = data.once_objection()
local changed = objection and 0 or changed_key()
if objection or changed > 0 then
  release("abandoned")
  return objection or text.reply({ "conflict", changed })
end
write()
release("completed")
return "released\n" .. text.number(clock.now - own[1].since)
