-- Makes a change count once, however often its request arrives. The last of KEYS is its own receipt.
local replay = {}

local RECEIPT_LIFE_MS = "60000"

-- `change` returns its reply, and then true if it has nothing to remember.
function replay.once(change)
  local receipt = redis.call("GET", KEYS[#KEYS])
  if receipt then
    return receipt
  end
  local reply, needs_no_receipt = change()
  if not needs_no_receipt then
    redis.call("SET", KEYS[#KEYS], reply, "PX", RECEIPT_LIFE_MS)
  end
  return reply
end

return replay
