-- The one string that holds all of a lock: header, holders, receipts, queue. See docs/stored-format.md.
local clock = require("include.clock")
local receipts = require("include.receipts")
local text = require("include.text")

local record = { MOST_ENTRIES = 2000 }

local function parse_holders(lock, line)
  local lapsed = {}
  for token, mode, permits, limit, since, expiry, ids, label in
    line:gmatch("(%d+) (%a) (%d+) (%d+) (%d+) (%d+) (%S+) ([^;]*);")
  do
    if tonumber(expiry) > clock.now then
      lock.holders[#lock.holders + 1] = {
        token = tonumber(token),
        mode = mode,
        permits = tonumber(permits),
        limit = tonumber(limit),
        since = tonumber(since),
        expiry = tonumber(expiry),
        ids = ids,
        label = label,
      }
    elseif ids:sub(1, 1) == "#" then
      lapsed[#lapsed + 1] = ids
    end
  end
  if #lapsed > 0 then
    receipts.add(lock, table.concat(lapsed), "lapsed")
  end
end

-- Returns the lock as it stands now: lapsed holders and expired receipts are gone.
function record.parse(key, stored)
  stored = stored or "v1 0 0 \n\n\n"
  local token, sweep_at, pace, holders_at = stored:match("^v1 (%d+) (%d+) ([^\n]*)\n()")
  if not token then
    error("edgelock cannot read this record: another program or a later release wrote it")
  end
  local holders_end = stored:find("\n", holders_at, true)
  local receipts_end = stored:find("\n", holders_end + 1, true)
  local lock = {
    key = key,
    token = tonumber(token),
    sweep_at = tonumber(sweep_at),
    pace = pace,
    holders = {},
    receipts = stored:sub(holders_end + 1, receipts_end - 1),
    queue = stored:sub(receipts_end + 1),
  }
  receipts.drop_expired(lock)
  parse_holders(lock, stored:sub(holders_at, holders_end - 1))
  return lock
end

function record.save(lock)
  -- Outliving the last token on this node's clock is what keeps tokens rising once the key has expired.
  local needed_until = math.max(clock.now, math.ceil(lock.token / 1000))
  local parts = { string.format("v1 %.0f %.0f %s\n", lock.token, lock.sweep_at, lock.pace) }
  for _, holder in ipairs(lock.holders) do
    needed_until = math.max(needed_until, holder.expiry)
    parts[#parts + 1] = string.format(
      "%.0f %s %.0f %.0f %.0f %.0f ",
      holder.token,
      holder.mode,
      holder.permits,
      holder.limit,
      holder.since,
      holder.expiry
    ) .. holder.ids .. " " .. holder.label .. ";"
  end
  local stored = table.concat(parts) .. "\n" .. lock.receipts .. "\n" .. lock.queue
  redis.call("SET", lock.key, stored, "PX", text.number(needed_until + receipts.LIFE_MS - clock.now))
end

return record
