-- Reads a latch for a waiter, and keeps the latch from expiring. It never creates a latch.
--
-- KEYS     latch
-- Replies  left <how many>
--          differs <the latch's count>
local latch = require("include.latch")
local text = require("include.text")

return latch.use("left", function(left)
  return text.reply({ "left", left })
end)
