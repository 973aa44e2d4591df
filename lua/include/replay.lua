-- Makes a change count once, however often its request arrives. The last of KEYS is its own receipt.
local replay = {}

local RECEIPT_LIFE_MS = "60000"

function replay.once(change)
  local reply = redis.call("GET", KEYS[#KEYS])
  if not reply then
    reply = change()
    redis.call("SET", KEYS[#KEYS], reply, "PX", RECEIPT_LIFE_MS)
  end
  return reply
end

return replay
