-- One poll for a lock.
--
-- KEYS     records..., receipt
-- Replies  those of `turn`
local hold = require("include.hold")
local turn = require("include.turn")

hold.load()
return turn.ask()
