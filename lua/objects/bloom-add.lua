-- Sets bits of a Bloom filter. The first call fixes its settings.
--
-- KEYS     bits, settings, receipt
-- ARGV     settings, positions
-- Replies  bits <each position's bit before>
--          other-settings <the stored settings>
local bloom = require("include.bloom")
local replay = require("include.replay")

return replay.once(function()
  local exists, refusal = bloom.check()
  if not exists then
    redis.call("SET", KEYS[2], ARGV[1])
  end
  return refusal or bloom.visit(true)
end)
