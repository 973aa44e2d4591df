-- Sets bits of a Bloom filter. The first call fixes its settings.
--
-- KEYS     bits, settings, receipt
-- Replies  bits <each position's bit before>
--          other-settings <the stored settings>
local bloom = require("include.bloom")
local replay = require("include.replay")

return replay.once(function()
  local exists, refusal = bloom.check()
  if not exists then
    redis.call("SET", KEYS[2], ARGS.settings)
  end
  return refusal or bloom.visit(true)
end)
