-- What a guard's finished run left behind, in a key beside its record. See docs/reference/stored-format.md.
local clock = require("include.clock")
local text = require("include.text")

-- A short-lived result must still reach its waiters. A waiter that sleeps for longer sets `awaited_until`.
local results = { LEAST_LIFE_MS = 10000 }

function results.parse(stored)
  if not stored then
    return nil
  end
  local token, expiry, fingerprint, payload_at = stored:match("^v1 (%d+) (%d+) (%x*)\n()")
  if not token then
    error("edgelock cannot read this result: another program or a later release wrote it")
  end
  local payload_end = stored:find("\n", payload_at, true) or #stored + 1
  local own_token, own_expiry, stale_ms, details, extra_at =
    stored:match("^\n(%d+) (%d+) (%d+) (%x*)\n()", payload_end)
  return {
    token = tonumber(own_token or token),
    expiry = tonumber(own_expiry or expiry),
    stale_ms = tonumber(stale_ms or "0"),
    fingerprint = fingerprint,
    details = details or "",
    payload = stored:sub(payload_at, payload_end - 1),
    extra = extra_at and stored:sub(extra_at) or "",
  }
end

-- A run may store a provisional result in case it is killed. That result is ignored while the run is live.
function results.unless_provisional(result, lock)
  local running = lock.holders[1]
  return not (result and running and result.token == running.token) and result or nil
end

-- An expired result counts only for a caller that was waiting for that result's run, or for an earlier run.
function results.serves(result, awaited_token)
  return result and (result.expiry > clock.now or (awaited_token > 0 and result.token >= awaited_token))
end

-- Invalidation sets the expiry to 0, so such a result is never merely stale.
function results.is_fresh_or_stale(result)
  return result and result.expiry + result.stale_ms > clock.now
end

-- Returns the text to store, and for how long. It lasts at least until `awaited_until`, if that is given.
function results.format(result, awaited_until)
  local times = string.format("%.0f %.0f ", result.token, result.expiry)
  local has_more = result.details ~= "" or result.extra ~= "" or result.stale_ms > 0
  local terms = has_more and "\n" .. times .. text.number(result.stale_ms) .. " " .. result.details .. "\n"
    or ""
  local stored = "v1 " .. times .. result.fingerprint .. "\n" .. result.payload .. terms .. result.extra
  local needed_until = math.max(result.expiry + result.stale_ms, awaited_until or 0)
  return stored, text.number(math.max(needed_until - clock.now, results.LEAST_LIFE_MS))
end

function results.save(key, result, lock)
  local stored, life = results.format(result, lock.awaited_until)
  redis.call("SET", key, stored, "PX", life)
end

-- Makes a result that a step replays last for `step_ms` more, if it would not. A full database refuses the
-- rewrite, and the replay is still answered.
function results.prolong(key, result, lock, step_ms)
  if step_ms > 0 and result.expiry < clock.now + step_ms then
    result.expiry = clock.now + step_ms
    pcall(results.save, key, result, lock)
  end
end

return results
