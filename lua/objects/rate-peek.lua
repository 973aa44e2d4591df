-- Reads a rate limiter. A refund or a reset sends the two times back, so that a late one spares later grants.
--
-- KEYS     log
-- Replies  room <permits left> <ms until one is free> <the newest grant's time in microseconds> <now>
local clock = require("include.clock")
local text = require("include.text")
local window = require("include.window")

local left, oldest, newest = window.read()
local room_in = left < 1 and window.ms_until_free(oldest, 1 - left) or 0
return text.reply({ "room", math.max(0, left), room_in, newest.at, clock.now })
