-- One inventory's part in a call about an id. A script reads a line's `held`, `record` and `sale`, and
-- changes it by setting `next`: the id's reservation from now on, as `held`, and any new `record`.
--
-- ARGS     id: text     hex digits
--          owner: text  32 hex digits, or empty
local clock = require("include.clock")
local reservations = require("include.reservations")
local sales = require("include.sales")
local stamp = require("include.stamp")
local tally = require("include.tally")

local line = {}

-- Keeps each key under 75 MB.
local MOST_ENTRIES = 500000
-- More entries than one call adds.
local MOST_GROWTH = 100

function line.open(self)
  self.held, self.stored_hold = reservations.find(self.reservations_key, ARGS.id)
  self.owner = self.held and self.held.owner or ARGS.owner
  self.totals, self.record, self.stored_record = sales.read(self.sales_key, ARGS.id, self.owner)
  self.cap = self.record and self.record.status == "not-sold" and self.record.units or math.huge
  self.sale = self.cap == math.huge and self.record
end

local function tally_of(self)
  self.tally = self.tally or tally.read(self.reservations_key, self.totals.bits)
  return self.tally
end

-- How many of the `wanted` units are available.
function line.available(self, wanted)
  local unsold, count = self.stock + self.totals.added - self.totals.sold, tally_of(self)
  if wanted > unsold - count.units then
    tally.recount(count, self.totals.bits)
  end
  return math.max(0, math.min(wanted, unsold - count.units))
end

-- Why the id may not have `units` in place of those that it holds, if there is a reason.
function line.refusal(self, units)
  local more = units - (self.held and self.held.units or 0)
  if more > 0 and line.available(self, more) < more then
    return "sold-out"
  elseif more > 0 and self.per_owner > 0 then
    if self.owner == "" then
      return "no-owner"
    end
    local held = reservations.live_units(self.reservations_key, self.owner, self.totals.bits)
    return more > self.per_owner - held - sales.sold_to(self.totals, self.owner) and "over-limit"
  end
end

local function send(command, key, values)
  if #values > 0 then
    redis.call(command, key, unpack(values))
  end
end

-- A full database may refuse any write but a delete. So the write that counts comes before the deletes that
-- go with it, and a cancel begins with its delete.
local function save(self, fields, added, removed, forgotten)
  local scored = {}
  for index, member in ipairs(added) do
    scored[2 * index - 1], scored[2 * index] = "0", member
  end
  local is_cancel = not (self.next.record or self.next.held)
  local is_reserve = not (self.next.record or is_cancel)
  if not is_cancel then
    sales.write(self.sales_key, fields)
  end
  send("ZADD", self.reservations_key, is_reserve and scored or {})
  send("ZREM", self.reservations_key, removed)
  send("HDEL", self.sales_key, forgotten)
  send("ZADD", self.reservations_key, is_reserve and {} or scored)
  if is_cancel then
    sales.write(self.sales_key, fields)
  end
  self.sale = self.next.record or self.sale
end

-- Returns a function that stores `next` and clears out some of what is due, or nothing if there is no room.
function line.prepare(self)
  local totals, count, held, record = self.totals, tally_of(self), self.next.held, self.next.record
  if totals.sales + count.members > MOST_ENTRIES - MOST_GROWTH then
    tally.recount(count, totals.bits)
  end
  local ended, begun, forgotten = { self.stored_hold }, { held }, {}
  local fields = stamp.value >= totals.changed and { stock = self.stock, changed = stamp.value } or {}
  fields.bits = math.max(totals.bits, reservations.bits_in(held and held.units or 0))
  fields.sales = totals.sales
  for _, due in ipairs(count.due) do
    ended[#ended + 1] = due.id ~= ARGS.id and due or nil
    if due.id ~= ARGS.id and not due.units then
      table.insert(forgotten, due.id)
      table.insert(forgotten, "until:" .. due.id)
      fields.sales = fields.sales - 1
    end
  end
  if record then
    local old_expiry = self.stored_record and self.stored_record.expiry or 0
    record.expiry = self.remember_ms > 0 and clock.now + self.remember_ms or 0
    ended[#ended + 1] = old_expiry > 0 and { id = ARGS.id, expiry = old_expiry } or nil
    begun[#begun + 1] = record.expiry > 0 and { id = ARGS.id, expiry = record.expiry } or nil
    fields["until:" .. ARGS.id] = record.expiry ~= old_expiry and record.expiry or nil
    fields.sales = fields.sales + (self.stored_record and 0 or 1)
    sales.record(fields, totals, ARGS.id, record, self.record)
  end
  local added, removed, growth = {}, {}, 0
  if #ended + #begun > 0 or count.is_exact then
    added, removed, growth = tally.replace(count, ended, begun)
  end
  local entries = fields.sales + count.members + growth
  if entries <= math.max(MOST_ENTRIES, totals.sales + count.members) then
    return function()
      save(self, fields, added, removed, forgotten)
    end
  end
end

return line
