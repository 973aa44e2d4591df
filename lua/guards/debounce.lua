-- One poll by a caller of `debounce`. Callers wait in the record's queue, and the last live one is to run.
--
-- KEYS     record, receipt
-- ARGS     ttl_ms: number
--          label: text
--          quiet_ms: number
--          arrival: number      as the first poll was told, or 0
--          patience_ms: number  how much longer the caller will wait for quiet
--          backoff_ms: number   how long it sleeps if it cannot know better
--          least_sleep_ms: number  the shortest sleep that the caller can afford
--          is_last_poll: flag   the caller can wait no longer, even for a later caller
-- Replies  held <token> <now> <expiry> <since>
--          superseded, if a run that began after the call has finished
--          failed, if two such runs have failed
--          later <ms until the next poll> <arrival> <the label of the run under way>
--          full
--          lost <reason>
local burst = require("include.burst")
local clock = require("include.clock")
local hold = require("include.hold")
local queue = require("include.queue")
local record = require("include.record")
local text = require("include.text")

-- Short enough that the record, which lasts 60 s after a poll, is still there at the next poll.
local LONGEST_SLEEP_MS = 30000

hold.load()
if hold.own() then
  return hold.reply_held()
elseif hold.outcome then
  return hold.outcome == "completed" and "superseded" or hold.reply_lost()
end

local lock = hold.locks[1]
local state, running = burst.read(lock), lock.holders[1]
queue.sweep(lock)
local left = queue.leave(lock, hold.id)
local arrival = ARGS.arrival > 0 and ARGS.arrival or (left and left.arrival)
if not arrival then
  if queue.length(lock) >= record.MOST_ENTRIES then
    return "full"
  end
  -- Calls and runs draw on one rising sequence, which says whether a run began after a call.
  arrival = hold.next_token()
  state.quiet_at = clock.now + ARGS.quiet_ms
  burst.write(lock, state)
end

if state.finished_token > arrival then
  hold.finish("completed")
  hold.save()
  return "superseded"
elseif state.earlier_failed_token > arrival then
  -- Each caller of the burst would otherwise try the failing work in turn.
  hold.finish("abandoned")
  hold.save()
  return "failed"
end

local position = queue.position_for(lock, arrival, hold.id)
local is_last, until_quiet = position == queue.length(lock), state.quiet_at - clock.now
-- Once there is quiet, it is the last caller's turn, however long the others have waited behind a run.
local is_due = (until_quiet <= 0 and is_last) or (until_quiet > 0 and ARGS.patience_ms <= 0)
-- A later caller that still has its place may have died, so one that is about to leave runs instead.
if not running and (is_due or ARGS.is_last_poll) then
  hold.grant({ mode = "w", permits = 0, limit = 0 }, ARGS.ttl_ms, ARGS.label)
  hold.save()
  return hold.reply_held()
end

local sleep = is_last and until_quiet > 0 and until_quiet or math.max(until_quiet, 0) + ARGS.backoff_ms
sleep = math.min(sleep, LONGEST_SLEEP_MS, ARGS.patience_ms > 0 and ARGS.patience_ms or math.huge)
-- A caller that is short of subrequests sleeps for longer than it is told to, and keeps its place meanwhile.
local due = clock.now + math.max(sleep, ARGS.least_sleep_ms)
queue.join(lock, position, { id = hold.id, arrival = arrival, mode = "w", permits = 0 }, due, 0)
record.expect_back(lock, ARGS.least_sleep_ms)
hold.save()
return text.reply({ "later", sleep, arrival, running and running.label or "" })
