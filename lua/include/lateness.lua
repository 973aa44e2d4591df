-- A TCP client's offline queue, its resends and its socket's buffers can all deliver a script long after its
-- caller gave up, when the receipts that would stop it are gone. So the generator starts every script with
-- this check. Over TCP the last of ARGV is "@" and the script's deadline, in ms on Redis's clock.
local lateness = {}

-- Returns the reply for a late script, from which its sender learns Redis's time, or else nothing.
function lateness.refusal()
  local deadline = ARGV[#ARGV]:match("^@(%d+)$")
  if deadline then
    local time = redis.call("TIME")
    local now = time[1] * 1000 + math.floor(time[2] / 1000)
    return now > tonumber(deadline) and string.format("overdue\n%.0f", now)
  end
end

return lateness
