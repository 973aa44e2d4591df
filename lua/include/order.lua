-- A call about one id, which changes all of a cart's inventories or none. One inventory is a cart of one.
-- KEYS has four keys for each inventory, and then the receipt:
--   sales, reservations, the stamp of the last clear, the stamp of the id's last call
-- Any such call may be answered
--   full <item>  where an item is the index of an inventory, from 0
--   late <the stamp to follow> <now in microseconds>
--
-- ARGS     lines: text  for each inventory, "<stock> <per owner, or 0> <remember in ms, or 0> <units>;"
local line = require("include.line")
local replay = require("include.replay")
local sales = require("include.sales")
local stamp = require("include.stamp")
local text = require("include.text")

local order = {}

local lines, stamp_keys = {}, {}
for stock, per_owner, remember_ms, units in ARGS.lines:gmatch("(%d+) (%d+) (%d+) (%-?%d+);") do
  local before = 4 * #lines
  table.insert(stamp_keys, KEYS[before + 3])
  table.insert(stamp_keys, KEYS[before + 4])
  table.insert(lines, {
    item = #lines,
    sales_key = KEYS[before + 1],
    reservations_key = KEYS[before + 2],
    asked_key = KEYS[before + 4],
    stock = tonumber(stock),
    per_owner = tonumber(per_owner),
    remember_ms = tonumber(remember_ms),
    units = tonumber(units),
  })
end

function order.refusal(status, refuser)
  return text.reply({ status, refuser.item })
end

-- The status, and then each line's units.
function order.agreement(status)
  local reply = { status }
  for index, each in ipairs(lines) do
    reply[index + 1] = each.sale and sales.units_sold(each.sale) or each.units
  end
  return text.reply(reply)
end

-- An id's first sale is final. This is the answer once any inventory has one, or has had a whole refund:
--   confirmed <units of each>, refunded <item>, mismatch <item>
-- With `resumes`, a cart whose sale was stored only in part counts as still open.
local function finished(resumes)
  local first, is_resumed = {}, false
  for _, each in ipairs(lines) do
    local status = each.sale and each.sale.status or "open"
    if status == "confirmed" and ARGS.owner ~= "" and ARGS.owner ~= each.sale.owner then
      return order.refusal("mismatch", each)
    end
    first[status] = first[status] or each
    is_resumed = is_resumed or (resumes and each.totals.is_partial)
  end
  if first.confirmed and not (first.open and is_resumed) then
    return first.open and order.refusal("mismatch", first.confirmed) or order.agreement("confirmed")
  end
  return first.refunded and order.refusal("refunded", first.refunded)
end

local function open_lines()
  local open = {}
  for _, each in ipairs(lines) do
    open[#open + 1] = not each.sale and each or nil
  end
  return open
end

-- Returns the functions that store the lines' changes, or a refusal if one inventory has no room.
local function prepare()
  local saves = {}
  for _, each in ipairs(lines) do
    local save = each.next and line.prepare(each)
    if each.next and not save then
      return {}, order.refusal("full", each)
    end
    saves[#saves + 1] = save
  end
  return saves
end

-- `decide` is given the lines, and whether a later call has overtaken this one. It returns the reply, and
-- then true if the lines' changes are to be stored.
-- Refusals get a receipt too, or a copy of a refused reserve could take units that were freed since.
function order.change(decide)
  return replay.once(function(...)
    local latest = 0
    for _, noted in ipairs({ ... }) do
      latest = math.max(latest, tonumber(noted or "0"))
    end
    if not stamp.is_recent then
      return stamp.late(latest)
    end
    for _, each in ipairs(lines) do
      line.open(each)
    end
    local is_overtaken = not stamp.follows(latest)
    local reply, is_agreed = decide(lines, is_overtaken)
    local saves, refusal = {}, nil
    if is_agreed then
      saves, refusal = prepare()
    end
    if #saves > 0 and is_overtaken then
      return stamp.late(latest)
    end
    for _, save in ipairs(saves) do
      save()
    end
    local is_whole = #lines > 1 and #open_lines() == 0
    for _, each in ipairs(lines) do
      if is_whole and each.totals.is_partial then
        redis.call("HDEL", each.sales_key, "partial:" .. ARGS.id)
      end
      local has_new_stock = each.stock ~= each.totals.stock and not (#saves > 0 and each.next)
      if has_new_stock and not is_overtaken and stamp.value >= each.totals.changed then
        sales.write(each.sales_key, { stock = each.stock, changed = stamp.value })
      end
      stamp.note(each.asked_key, latest)
    end
    return refusal or reply
  end, unpack(stamp_keys))
end

-- `decide` is given only the lines that have no sale.
function order.change_unless_finished(decide, resumes)
  return order.change(function(_, is_overtaken)
    local reply = finished(resumes)
    if reply then
      return reply
    end
    return decide(open_lines(), is_overtaken)
  end)
end

return order
