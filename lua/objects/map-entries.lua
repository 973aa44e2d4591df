-- Reads a page of entries in order of field, and clears out the expired ones that it passes.
--
-- KEYS     values, expiries, order
-- ARGS     after: text  the last field of the page before; empty at first
-- Replies  page <the last field looked at, or empty if there are no more> <field> <value>...
local map = require("include.map")
local page = require("include.page")
local text = require("include.text")

local MOST_ENTRIES = 50
local MOST_BATCHES = 5

-- Returns live fields, and the last field looked at if more may follow. It fetches no value.
local function find_live()
  local found, after = {}, ARGS.after
  for batch = 0, MOST_BATCHES do
    local count = batch == 0 and MOST_ENTRIES + 1 or map.BATCH
    local from = after == "" and "-" or "(" .. after
    local fields = redis.call("ZRANGEBYLEX", map.order, from, "+", "LIMIT", "0", text.number(count))
    local live, dead = map.sort_out(fields)
    map.remove(dead)
    for _, field in ipairs(live) do
      if #found == MOST_ENTRIES then
        return found, found[#found]
      end
      found[#found + 1] = field
    end
    if #fields < count then
      return found, ""
    end
    after = fields[#fields]
  end
  return found, after
end

-- How many of the fields fill a page. An entry with no noted size is measured here, once.
local function count_fitting(fields)
  local sizes, total = map.sizes(fields)
  local count, bytes, notes = 0, 0, {}
  while count < #fields and bytes < page.FULL_BYTES do
    count = count + 1
    local field, size = fields[count], sizes[count]
    if not size then
      size = map.size_of(field, redis.call("HSTRLEN", map.values, field))
      total = total + size
      notes[#notes + 1], notes[#notes + 2] = "#" .. field, text.number(size)
    end
    bytes = bytes + tonumber(size)
  end
  if #notes > 0 then
    -- A full database refuses this write, and the page must be returned all the same.
    redis.pcall("HSET", map.values, map.TOTAL, text.number(total), unpack(notes))
  end
  return count
end

local fields, mark = find_live()
if #fields == 0 then
  return page.reply(mark)
end
local count = count_fitting(fields)
for index, stored in ipairs(redis.call("HMGET", map.values, unpack(fields, 1, count))) do
  -- An entry that 0.1.0 rewrote may be larger than its noted size.
  if page.is_full() then
    return page.reply(fields[index - 1])
  end
  local value = map.live_value(stored)
  if value then
    page.add(fields[index], value)
  end
end
return page.reply(count < #fields and fields[count] or mark)
