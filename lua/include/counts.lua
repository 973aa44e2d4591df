-- A group's counts are one text of "<count's name>=<number>" pairs, so that one write adds to them all.
local text = require("include.text")

local counts = {}

function counts.add(sums, added, factor)
  for name, number in added:gmatch("([^ =]+)=(%d+)") do
    sums[name] = (sums[name] or 0) + tonumber(number) * (factor or 1)
  end
  return sums
end

function counts.format(sums)
  local parts = {}
  for name, sum in pairs(sums) do
    if sum > 0 then
      parts[#parts + 1] = name .. "=" .. text.number(sum)
    end
  end
  table.sort(parts)
  return table.concat(parts, " ")
end

return counts
