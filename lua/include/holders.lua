-- A holder is one grant: a token, an expiry and a set of hold ids. Each id is marked "#" while it is held,
-- or "!" once it has been handed off and waits for its taker.
local holders = {}

function holders.find(lock, marked_id)
  for _, holder in ipairs(lock.holders) do
    if holder.ids:find(marked_id, 1, true) then
      return holder
    end
  end
end

function holders.count_holds(holder)
  return #holder.ids / 33
end

function holders.remove(lock, removed)
  for index, holder in ipairs(lock.holders) do
    if holder == removed then
      table.remove(lock.holders, index)
      return
    end
  end
end

-- Returns the holder if that was its last hold.
function holders.drop_hold(lock, marked_id)
  local holder = holders.find(lock, marked_id)
  if holder then
    holder.ids = holder.ids:gsub(marked_id, "")
    if holder.ids == "" then
      holders.remove(lock, holder)
      return holder
    end
  end
end

return holders
