-- A reply of named values that stops growing at a size, since each value may be as large as 1 MiB.
local text = require("include.text")

local page = { fields = {}, bytes = 0, FULL_BYTES = 2 * 1024 * 1024 }

function page.is_full()
  return page.bytes >= page.FULL_BYTES
end

function page.add(name, value)
  page.fields[#page.fields + 1] = "\n" .. name .. "\n" .. value
  page.bytes = page.bytes + #value
end

function page.reply(mark)
  return "page\n" .. mark .. text.concat(page.fields, "")
end

return page
