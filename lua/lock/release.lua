-- Ends one hold. A hold that has lost one of its names still frees the others.
--
-- KEYS     records..., receipt
-- ARGS     token: number
--          under_any_token: flag  a quorum's node may not have adopted the chosen one
-- Replies  released <ms held>
--          already-released
--          lost <reason>
local clock = require("include.clock")
local hold = require("include.hold")
local holders = require("include.holders")
local pace = require("include.pace")
local text = require("include.text")

hold.load()
for _, lock in ipairs(hold.locks) do
  local holder = holders.find(lock, "#" .. hold.id)
  if holder and holder.token ~= ARGS.token and not ARGS.under_any_token then
    return hold.reply_lost(ARGS.token)
  end
end

local own = hold.own(ARGS.token)
for _, lock in ipairs(hold.locks) do
  local ended = holders.drop_hold(lock, "#" .. hold.id)
  if ended and own then
    pace.learn(lock, clock.now - ended.since)
  end
end
hold.finish(own and "released" or "lapsed")
hold.save()

if hold.outcome ~= "released" then
  return hold.reply_lost(ARGS.token)
end
return own and text.reply({ "released", clock.now - own[1].since }) or "already-released"
