-- Redis's clock, read once so that a whole script happens at one instant.
local clock = {}

local time = redis.call("TIME")
clock.micros = tonumber(time[1]) * 1000000 + tonumber(time[2])
clock.now = math.floor(clock.micros / 1000)

return clock
