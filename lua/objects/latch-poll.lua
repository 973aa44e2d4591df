-- Reads a latch for a waiter, which keeps it from expiring. It makes no latch where there is none.
--
-- KEYS     latch
-- Replies  left <how many>
--          differs <the latch's count>
local latch = require("include.latch")
local text = require("include.text")

return latch.use("left", function(left)
  return text.reply({ "left", left })
end)
