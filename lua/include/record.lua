-- All of a lock in one string: header, holders, receipts, queue. See docs/reference/stored-format.md.
-- The header ends in a memo, which only its owner reads: a lock's `pace`, a guard's `note`, or a `burst`.
local clock = require("include.clock")
local holders = require("include.holders")
local receipts = require("include.receipts")
local text = require("include.text")

local record = { MOST_ENTRIES = 2000 }

local USUAL_SLEEP_MS = 5000

-- Returns the lock as it stands now: lapsed holders and expired receipts are gone. With `allows_crowd`, most
-- holders of a crowded lock are left unparsed.
function record.parse(key, stored, allows_crowd)
  stored = stored or "v1 0 0 \n\n\n"
  local token, sweep_at, memo, holders_at = stored:match("^v1 (%d+) (%d+) ([^\n]*)\n()")
  if not token then
    error("edgelock cannot read this record: another program or a later release wrote it")
  end
  local awaited_until = memo:find(" >", 1, true) and memo:match(" >(%d+)$")
  local holders_end = stored:find("\n", holders_at, true)
  local receipts_end = stored:find("\n", holders_end + 1, true)
  local lock = {
    key = key,
    token = tonumber(token),
    sweep_at = tonumber(sweep_at),
    memo = awaited_until and memo:sub(1, -#awaited_until - 3) or memo,
    awaited_until = tonumber(awaited_until or 0),
    receipts = receipts.unexpired(stored, holders_end + 1, receipts_end - 1),
    queue = stored:sub(receipts_end + 1),
    holders = {},
    crowd = holders.NO_CROWD,
  }
  holders.load(lock, stored:sub(holders_at, holders_end - 1), allows_crowd)
  return lock
end

-- Keeps the record, and a result that is stored meanwhile, for a waiter that sleeps unusually long. Returns
-- whether that changed the record.
function record.expect_back(lock, sleep_ms)
  local awaited_until = clock.now + sleep_ms + USUAL_SLEEP_MS
  if sleep_ms <= USUAL_SLEEP_MS or awaited_until <= lock.awaited_until then
    return false
  end
  lock.awaited_until = awaited_until
  return true
end

function record.save(lock)
  -- A new record's first token comes from the clock, so this record lasts until the clock passes its token.
  local needed_until = math.max(clock.now, math.ceil(lock.token / 1000))
  for _, holder in ipairs(lock.holders) do
    needed_until = math.max(needed_until, holder.expiry)
  end
  local life = math.max(needed_until + receipts.LIFE_MS, lock.awaited_until) - clock.now
  if lock.crowd.count > 0 then
    life = math.max(life, redis.call("PTTL", lock.key))
  end
  local awaited = lock.awaited_until > clock.now and " >" .. text.number(lock.awaited_until) or ""
  local header = string.format("v1 %.0f %.0f %s%s\n", lock.token, lock.sweep_at, lock.memo, awaited)
  local stored = header .. holders.format(lock) .. "\n" .. lock.receipts .. "\n" .. lock.queue
  redis.call("SET", lock.key, stored, "PX", text.number(life))
end

return record
