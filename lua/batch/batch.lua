-- Runs many calls of other scripts in one request. Each sees only its own keys and arguments.
--
-- EMBEDS   guards/claim guards/complete lock/abandon lock/extend lock/release survey/note-stuck
-- KEYS     those of each call in turn
-- ARGS     calls: list  for each: its script's digest, how many keys and arguments it has, then its arguments
-- Replies  replies, then for each call until they are large: <how many lines its reply has> <its reply>
local text = require("include.text")

local FULL_BYTES = 2 * 1024 * 1024

local replies, bytes, at, key_at = { "replies" }, 0, 1, 1
while at < #ARGS.calls and bytes < FULL_BYTES do
  local key_count, arg_count = tonumber(ARGS.calls[at + 1]), tonumber(ARGS.calls[at + 2])
  local keys = { unpack(KEYS, key_at, key_at + key_count - 1) }
  local reply = EMBEDDED[ARGS.calls[at]](keys, { unpack(ARGS.calls, at + 3, at + 2 + arg_count) })
  replies[#replies + 1] = text.reply({ text.count(reply, "\n") + 1, reply })
  bytes, at, key_at = bytes + #reply, at + 3 + arg_count, key_at + key_count
end
return text.reply(replies)
