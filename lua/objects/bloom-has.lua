-- Reads bits of a Bloom filter.
--
-- KEYS     bits, settings
-- Replies  bits <each position's bit>
--          other-settings <the stored settings>
local bloom = require("include.bloom")

local _, refusal = bloom.check()
return refusal or bloom.visit(false)
