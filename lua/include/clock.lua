-- Redis's clock, read once so that a whole script happens at one instant.
local time = redis.call("TIME")
local micros = tonumber(time[1]) * 1000000 + tonumber(time[2])
local clock = { micros = micros, now = math.floor(micros / 1000) }

return clock
