-- A Bloom filter's bits.
--
-- KEYS     bits, settings
-- ARGS     settings: text
--          positions: text  of bits, with spaces between
local text = require("include.text")

local bloom = {}

-- On Upstash, `unpack` fails near 5,000 values. Each chunk is a billed command.
local MOST_ARGUMENTS = 4200

-- Returns whether the filter exists, and a refusal if it was made with other settings.
function bloom.check()
  local stored = redis.call("GET", KEYS[2])
  return stored, stored and stored ~= ARGS.settings and "other-settings\n" .. stored
end

-- Replies with the bit that each position had, and sets it if asked to.
function bloom.visit(should_set)
  local bits, arguments = {}, {}
  local function flush()
    if #arguments > 0 then
      for _, bit in ipairs(redis.call("BITFIELD", KEYS[1], unpack(arguments))) do
        bits[#bits + 1] = bit == 1 and "1" or "0"
      end
      arguments = {}
    end
  end
  for position in ARGS.positions:gmatch("%d+") do
    local at = #arguments
    arguments[at + 1], arguments[at + 2], arguments[at + 3] = should_set and "SET" or "GET", "u1", position
    arguments[at + 4] = should_set and "1" or nil
    if #arguments >= MOST_ARGUMENTS then
      flush()
    end
  end
  flush()
  return "bits\n" .. text.concat(bits, "")
end

return bloom
