-- Scripts that share a request share the size of its reply. The generator passes every reply through here.
-- The last but one of ARGV is how many bytes this script's reply may have, or 0 for any number.
local allowance = {}

-- Every script is safe to repeat, so its caller asks again in a request that has room.
function allowance.fit(reply)
  local most_bytes = tonumber(ARGV[#ARGV - 1])
  if most_bytes > 0 and #reply > most_bytes then
    return "large\n" .. #reply
  end
  return reply
end

return allowance
