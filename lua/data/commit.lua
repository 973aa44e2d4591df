-- Stores all of a commit's writes and `once` records, or nothing. The last commit of a hold also ends it.
--
-- KEYS     those of `data`
-- ARGS     token: number
--          number: number        of this commit among those of its hold, from 1
--          digest: text          of the writes, if another process could commit others under the same hold
--          is_last: flag
--          is_sole: flag         it is for one caller, so a refusal leaves nothing to be sent again
--          outlasts_lease: flag  it may land after the lease, if nobody has been granted the keys since
--          changes: list         for each key: what it must hold, what to write, and for how long
-- Replies  committed <ms held>
--          already-committed
--          other-writes, if the hold has been committed with another digest
--          conflict <the position of a key that has changed, or 0 for a repeat>
--          objected <the objections of `data`>, if a `once` key has been taken meanwhile
--          lost <reason> <now>
--          forgotten <now>, if the hold has left no trace
local clock = require("include.clock")
local data = require("include.data")
local hold = require("include.hold")
local holders = require("include.holders")
local pace = require("include.pace")
local receipts = require("include.receipts")
local results = require("include.results")
local text = require("include.text")
local writes = require("include.writes")

-- After the keys, `changes` has for each `once` key how long to keep it, and its details, payload and extra.
-- A value is "" for any or for no write, "-" for none, "+" for some, or "=" and a text.
local function changed_key()
  for index = 1, #data.keys do
    local expected, value = ARGS.changes[3 * index - 2], data.values[index]
    if expected ~= "" and expected ~= (value and "=" .. value or "-") and not (value and expected == "+") then
      return index
    end
  end
  return data.other_type()
end

local function refusal()
  local objections = #data.step_lives > 0 and data.objections() or "0"
  local changed = objections == "0" and changed_key() or 0
  return objections ~= "0" and "objected\n" .. objections or changed > 0 and "conflict\n" .. changed
end

local function own_receipt(outcome)
  local value = text.number(ARGS.number) .. " " .. ARGS.digest .. " " .. outcome
  return { key = data.commit_key, value = value, life = text.number(2 * receipts.LIFE_MS) }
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
  for position = 1, #data.step_lives do
    local at = 3 * #data.keys + 4 * (position - 1)
    local value, life = results.format({
      token = ARGS.token,
      expiry = clock.now + tonumber(ARGS.changes[at + 1]),
      stale_ms = 0,
      fingerprint = "",
      details = ARGS.changes[at + 2],
      payload = ARGS.changes[at + 3],
      extra = ARGS.changes[at + 4],
    })
    sets[#sets + 1] = { key = data.result_key(position), value = value, life = life }
  end
  return sets, deletes
end

local function is_untouched_since_lapse()
  for _, lock in ipairs(hold.locks) do
    if lock.token ~= ARGS.token or receipts.find(lock, hold.id) ~= "lapsed" then
      return false
    end
  end
  return hold.outcome == "lapsed"
end

-- Gives whether the records were saved. The reply must say what became of the writes even if they were not.
local function release(outcome)
  for _, lock in ipairs(hold.locks) do
    local ended = holders.drop_hold(lock, "#" .. hold.id)
    if ended then
      pace.learn(lock, clock.now - ended.since)
    end
  end
  if outcome ~= "lapsed" then
    hold.take_back_lapse()
  end
  hold.finish(outcome)
  return pcall(hold.save_even_if_full)
end

data.load()
local last_number, last_digest, last_outcome = (data.last_commit or "0  none"):match("^(%d+) (%x*) (%a+)$")
local own = hold.own(ARGS.token)
-- The hold's own receipt can tell a repeat only of a commit that is the hold's first and last.
local needs_own_receipt = not ARGS.is_last or ARGS.number > 1 or ARGS.digest ~= ""
if tonumber(last_number) == ARGS.number and last_outcome == "landed" then
  return last_digest == ARGS.digest and "already-committed" or "other-writes"
elseif tonumber(last_number) >= ARGS.number or hold.outcome == "abandoned" then
  return refusal() or "conflict\n0"
elseif hold.outcome == "completed" then
  return "already-committed"
elseif not (own or hold.outcome or needs_own_receipt) then
  return text.reply({ "forgotten", clock.now })
elseif not (own and own[1].mode == "w") and not (ARGS.outlasts_lease and is_untouched_since_lapse()) then
  release("lapsed")
  return hold.reply_lost(ARGS.token)
end

local refused = refusal()
if refused and ARGS.is_last and ARGS.is_sole then
  release("abandoned")
  return refused
elseif refused then
  writes.store({ own_receipt("refused") }, {})
  return refused
end

local sets, deletes = planned_writes()
if needs_own_receipt then
  sets[#sets + 1] = own_receipt("landed")
end
writes.store(sets, deletes)
if ARGS.is_last and not release("completed") and not needs_own_receipt then
  -- A repeat that found the hold would take these writes for a conflict. A full database allows a delete.
  redis.call("DEL", unpack(KEYS, 1, #hold.locks))
end
return "committed\n" .. text.number(own and clock.now - own[1].since or 0)
