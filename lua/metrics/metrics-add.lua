-- Adds to the counts of some groups. A group is one hash field of "<count's name>=<number>" pairs, so that an
-- event costs one read and one write.
--
-- KEYS     metrics
-- ARGV     most groups, the group that takes the rest, then for each group: its name, pairs to add
-- Replies  added
local text = require("include.text")

local key, most_groups, other_group = KEYS[1], tonumber(ARGV[1]), ARGV[2]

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

-- The last of ARGV is the request's nonce.
for index = 3, #ARGV - 2, 2 do
  local group = ARGV[index]
  local stored = redis.call("HGET", key, group)
  if not stored and redis.call("HLEN", key) >= most_groups then
    group, stored = other_group, redis.call("HGET", key, other_group)
  end
  redis.call("HSET", key, group, sum_pairs((stored or "") .. " " .. ARGV[index + 1]))
end
return "added"
