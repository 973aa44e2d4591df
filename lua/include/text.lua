local text = {}

-- Lua's own conversion turns to exponent form at 1e14, which would round a token.
function text.number(value)
  return string.format("%.0f", value)
end

function text.join(fields, separator)
  for index, field in ipairs(fields) do
    if type(field) == "number" then
      fields[index] = text.number(field)
    end
  end
  return table.concat(fields, separator)
end

-- Every reply is one string: a tag, then one field a line. It is never valid JSON, so no client retypes it.
function text.reply(fields)
  return text.join(fields, "\n")
end

return text
