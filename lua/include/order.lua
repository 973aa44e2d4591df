-- A call about one id of an inventory. Scripts that use it have these KEYS:
--   sales, reservations, the stamp of the last clear, the stamp of the id's last call, receipt
--
-- ARGS     id: text  32 hex digits
--          stock: number
local replay = require("include.replay")
local sales = require("include.sales")
local stamp = require("include.stamp")

local order = {}

local cleared_key, asked_key = KEYS[3], KEYS[4]

-- `decide` is given the totals, the id's sale if any, and whether a later call has overtaken this one. It
-- returns the reply, and a function that makes the change if there is one. So that a full database leaves no
-- half of it, that function has one write that counts, and then only deletes.
-- Refusals get a receipt too, or a copy of a refused reserve could take units that were freed since.
function order.change(decide)
  return replay.once(function(cleared, asked)
    local latest = math.max(tonumber(cleared or "0"), tonumber(asked or "0"))
    if not stamp.is_recent then
      return stamp.late(latest)
    end
    local totals, sale = sales.read(ARGS.id)
    local is_overtaken = not stamp.follows(latest)
    local reply, apply = decide(totals, sale, is_overtaken)
    if apply and is_overtaken then
      return stamp.late(latest)
    elseif apply then
      apply()
    end
    local has_news = apply or (totals.stock ~= ARGS.stock and not is_overtaken)
    if has_news and stamp.value >= totals.changed then
      sales.write({ stock = ARGS.stock, changed = stamp.value })
    end
    stamp.note(asked_key, latest)
    return reply
  end, cleared_key, asked_key)
end

return order
