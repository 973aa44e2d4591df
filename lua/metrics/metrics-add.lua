-- Adds to the counts of some groups. A group is one hash field of "<count's name>=<number>" pairs, so that an
-- event costs one read and one write.
--
-- KEYS     metrics
-- ARGS     most_groups: number
--          other_group: text  takes the rest
--          additions: list    each group's name, then the pairs to add to it
-- Replies  added
local text = require("include.text")

local key = KEYS[1]

local function sum_pairs(all)
  local sums, summed = {}, {}
  for name, number in all:gmatch("([^ =]+)=(%d+)") do
    sums[name] = (sums[name] or 0) + tonumber(number)
  end
  for name, sum in pairs(sums) do
    summed[#summed + 1] = name .. "=" .. text.number(sum)
  end
  table.sort(summed)
  return table.concat(summed, " ")
end

for index = 1, #ARGS.additions, 2 do
  local group = ARGS.additions[index]
  local stored = redis.call("HGET", key, group)
  if not stored and redis.call("HLEN", key) >= ARGS.most_groups then
    group, stored = ARGS.other_group, redis.call("HGET", key, ARGS.other_group)
  end
  redis.call("HSET", key, group, sum_pairs((stored or "") .. " " .. ARGS.additions[index + 1]))
end
return "added"
