-- What a guard keeps about its claims, as its record's memo.
local note = {}

-- `details` and `label` belong to the claim that has `token`. The other two fields track failed loads.
function note.read(lock)
  local token, retries_until, failed_token, details, label =
    lock.memo:match("^@(%d+) (%d+) (%d+) (%x*) (%S*)")
  return {
    token = tonumber(token or 0),
    retries_until = tonumber(retries_until or 0),
    failed_token = tonumber(failed_token or 0),
    details = details or "",
    label = label or "",
  }
end

-- A `debounce` run, or a claim by 0.1.0, has no note. Its label is then the holder's own, which is hidden if
-- it is a request's fingerprint.
function note.label_of(lock, holder)
  local found = note.read(lock)
  return found.token == holder.token and found.label or holder.label:gsub("^" .. ("%x"):rep(32) .. "$", "")
end

function note.write(lock, new)
  local numbers = string.format("@%.0f %.0f %.0f ", new.token, new.retries_until, new.failed_token)
  lock.memo = numbers .. new.details .. " " .. new.label
end

return note
