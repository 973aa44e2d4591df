local text = {}

-- Lua's own conversion turns to exponent form at 1e14, which would round a token.
function text.number(value)
  return string.format("%.0f", value)
end

-- Upstash's Lua has a small stack, on which `table.concat` fails near 2,500 values.
function text.concat(parts, separator)
  if #parts <= 1000 then
    return table.concat(parts, separator)
  end
  local chunks = {}
  for first = 1, #parts, 1000 do
    chunks[#chunks + 1] = table.concat(parts, separator, first, math.min(first + 999, #parts))
  end
  return text.concat(chunks, separator)
end

-- Not by `gsub`, which on Upstash's Lua copies the whole string for each match.
function text.count(whole, part)
  local count, at = 0, whole:find(part, 1, true)
  while at do
    count = count + 1
    at = at < #whole and whole:find(part, at + 1, true)
  end
  return count
end

function text.join(fields, separator)
  for index, field in ipairs(fields) do
    if type(field) == "number" then
      fields[index] = text.number(field)
    end
  end
  return text.concat(fields, separator)
end

-- Every reply is one string: a tag, then one field a line. It is never valid JSON, so no client retypes it.
function text.reply(fields)
  return text.join(fields, "\n")
end

return text
