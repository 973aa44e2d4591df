-- Stores a commit's writes, all or none. A write is a `key`, a `value` and a `life`, which is "keep",
-- "0" for no expiry, or milliseconds.
local text = require("include.text")

local writes = {}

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
      -- The writes have landed, so no error may now say otherwise.
      pcall(redis.call, "PEXPIRE", set.key, set.life)
    end
  end
end

function writes.store(sets, deletes)
  if #sets == 1 then
    set_one(sets[1])
  elseif #sets > 1 then
    set_together(sets)
  end
  if #deletes > 0 then
    redis.call("DEL", unpack(deletes))
  end
end

return writes
