-- Makes a change count once, however often its request arrives. The last of KEYS is its own receipt.
--
-- ARGS     resend_ms: number  for how long the sender may go on trying
local replay = {}

replay.RECEIPT_LIFE_MS = 60000

-- `change` returns its reply, and then true if the reply needs no receipt. Any further arguments are keys,
-- which are read in the same command as the receipt, and whose values `change` is given.
function replay.once(change, ...)
  local stored = redis.call("MGET", KEYS[#KEYS], ...)
  if stored[1] then
    return stored[1]
  end
  local reply, needs_no_receipt = change(unpack(stored, 2))
  if not needs_no_receipt then
    redis.call("SET", KEYS[#KEYS], reply, "PX", tostring(replay.RECEIPT_LIFE_MS + ARGS.resend_ms))
  end
  return reply
end

return replay
