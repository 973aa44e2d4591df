-- What a guard's finished run left behind, in a key beside its record. See docs/stored-format.md.
local clock = require("include.clock")
local text = require("include.text")

local results = {}

-- Longer than any waiter sleeps, so that a short-lived result still reaches all who waited for it.
local LEAST_LIFE_MS = 10000

-- An expired result counts only for a caller that saw its run, or an earlier one, under way.
function results.parse(stored, awaited_token)
  if not stored then
    return nil
  end
  local token, expiry, fingerprint, payload_at = stored:match("^v1 (%d+) (%d+) (%x*)\n()")
  if not token then
    error("edgelock cannot read this result: another program or a later release wrote it")
  elseif tonumber(expiry) > clock.now or (awaited_token > 0 and tonumber(token) >= awaited_token) then
    return { token = tonumber(token), fingerprint = fingerprint, payload = stored:sub(payload_at) }
  end
end

function results.save(key, result, life)
  local header = text.join({ "v1", result.token, clock.now + life, result.fingerprint }, " ")
  redis.call("SET", key, header .. "\n" .. result.payload, "PX", text.number(math.max(life, LEAST_LIFE_MS)))
end

return results
