-- Adds to the counts of some groups, each one hash field. An addition that may be sent twice has a
-- mark, and is skipped if that key exists.
--
-- KEYS     totals, history, marks...
-- ARGS     most_groups: number
--          other_group: text  takes the rest
--          additions: list    for each: its groups, each with a space; its pairs; its mark's life in ms or 0
-- Replies  added
local counts = require("include.counts")
local history = require("include.history")

local function add(group, added)
  local stored = redis.call("HGET", KEYS[1], group)
  if not stored and redis.call("HLEN", KEYS[1]) >= ARGS.most_groups then
    group, stored = ARGS.other_group, redis.call("HGET", KEYS[1], ARGS.other_group)
  end
  local sums = counts.add({}, stored or "")
  local copied_in = sums.minute
  if copied_in ~= history.minute then
    sums.minute = nil
    history.record(group, counts.format(sums), copied_in)
    sums.minute = history.minute
  end
  redis.call("HSET", KEYS[1], group, counts.format(counts.add(sums, added)))
end

local order, added_to, last_mark = {}, {}, 2
for index = 1, #ARGS.additions, 3 do
  local groups, added, life_ms = unpack(ARGS.additions, index, index + 2)
  local is_new = life_ms == "0"
  if not is_new then
    last_mark = last_mark + 1
    is_new = redis.call("SET", KEYS[last_mark], "1", "NX", "PX", life_ms)
  end
  for group in (is_new and groups or ""):gmatch("(%S*) ") do
    if not added_to[group] then
      order[#order + 1] = group
    end
    added_to[group] = (added_to[group] or "") .. " " .. added
  end
end
for _, group in ipairs(order) do
  add(group, added_to[group])
end
return "added"
