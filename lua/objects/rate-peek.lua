-- Reads a rate limiter. A reset sends the time back, so that a late one spares later grants.
--
-- KEYS     log, last
-- Replies  room <permits left> <ms until one is free> <the newest grant's time in microseconds>
local text = require("include.text")
local window = require("include.window")

local left, oldest, newest = window.read()
local room_in = left < 1 and window.ms_until_room(1, left, oldest) or 0
return text.reply({ "room", math.max(0, left), room_in, newest.at })
