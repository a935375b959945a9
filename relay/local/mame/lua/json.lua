-- JSON for Lua 5.3 and 5.4.
--
-- Integers keep all 64 bits. Strings are UTF-8; a byte that is not part of valid UTF-8 is written
-- as the character of the same number, so the output is always valid. A table is an array if its
-- keys are 1 to n. An empty one is an array too, unless it went through `json.object`.

local json = {}

local MAX_DEPTH = 100

-- Stands for null where nil cannot: in an array, or as a value to encode.
json.null = setmetatable({}, { __name = "null" })

local OBJECT = {}

function json.object(fields)
  return setmetatable(fields or {}, OBJECT)
end

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

local function escape(byte)
  return ESCAPES[byte] or string.format("\\u%04x", byte:byte())
end

-- `run` is one byte over 127 and the continuation bytes after it.
local function escape_invalid(run)
  local lead = run:byte()
  local character = run:sub(1, lead >= 0xF0 and 4 or lead >= 0xE0 and 3 or 2)
  local is_surrogate = lead == 0xED and (run:byte(2) or 0) >= 0xA0
  if is_surrogate or utf8.len(character) ~= 1 then character = "" end
  return character .. run:sub(#character + 1):gsub(".", escape)
end

local function encode_string(text)
  return '"' .. text:gsub('[\0-\31"\\\127]', escape):gsub("[\128-\255][\128-\191]*", escape_invalid) .. '"'
end

local function encode_number(number)
  if math.type(number) == "integer" then return string.format("%d", number) end
  if number ~= number or math.abs(number) == math.huge then return "null" end
  -- The C locale may have a decimal comma.
  return (string.format("%.17g", number):gsub(",", "."))
end

local function is_array(value)
  if getmetatable(value) == OBJECT then return false end
  local count = 0
  for key in pairs(value) do
    if math.type(key) ~= "integer" or key < 1 or key > #value then return false end
    count = count + 1
  end
  return count == #value
end

local function encode(value, open, depth)
  local kind = type(value)
  if value == nil or rawequal(value, json.null) then return "null" end
  if kind == "boolean" then return tostring(value) end
  if kind == "number" then return encode_number(value) end
  if kind ~= "table" then return encode_string(tostring(value)) end
  if open[value] then error("a table that contains itself cannot become JSON", 0) end
  if depth > MAX_DEPTH then error("tables are nested too deeply to become JSON", 0) end

  open[value] = true
  local parts, array = {}, is_array(value)
  if array then
    for index = 1, #value do parts[index] = encode(value[index], open, depth + 1) end
  else
    for key, item in pairs(value) do
      parts[#parts + 1] = encode_string(tostring(key)) .. ":" .. encode(item, open, depth + 1)
    end
    table.sort(parts)
  end
  open[value] = nil
  return (array and "[" or "{") .. table.concat(parts, ",") .. (array and "]" or "}")
end

-- The text is one line. Functions and userdata become their `tostring`.
function json.encode(value)
  return encode(value, {}, 1)
end

local function malformed(at)
  error("malformed JSON at byte " .. at, 0)
end

local function skip_space(text, at)
  return text:find("[^ \t\r\n]", at) or #text + 1
end

local UNESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/" }

-- Each decoder takes the position of its first byte, and returns a value and the position after it.
local function decode_escape(text, at)
  local high, low = text:match("^\\u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)", at)
  if high then
    return utf8.char(0x10000 + ((tonumber(high, 16) & 0x3FF) << 10) + (tonumber(low, 16) & 0x3FF)), at + 12
  end
  local code = text:match("^\\u(%x%x%x%x)", at)
  if code then return utf8.char(tonumber(code, 16)), at + 6 end
  return UNESCAPES[text:sub(at + 1, at + 1)] or malformed(at), at + 2
end

local function decode_string(text, at)
  if text:sub(at, at) ~= '"' then malformed(at) end
  local parts = {}
  at = at + 1
  while true do
    local stop = text:find('["\\]', at) or malformed(at)
    parts[#parts + 1] = text:sub(at, stop - 1)
    if text:sub(stop, stop) == '"' then return table.concat(parts), stop + 1 end
    parts[#parts + 1], at = decode_escape(text, stop)
  end
end

local decode

local function decode_table(text, at, closer)
  local result = closer == "}" and json.object() or {}
  at = skip_space(text, at + 1)
  if text:sub(at, at) == closer then return result, at + 1 end
  while true do
    if closer == "]" then
      result[#result + 1], at = decode(text, at)
    else
      local key, value
      key, at = decode_string(text, skip_space(text, at))
      value, at = decode(text, text:match("^%s*:()", at) or malformed(at))
      if value ~= json.null then result[key] = value end
    end
    at = skip_space(text, at)
    local mark = text:sub(at, at)
    if mark == closer then return result, at + 1 end
    if mark ~= "," then malformed(at) end
    at = at + 1
  end
end

local WORDS = { ["true"] = true, ["false"] = false, null = json.null }

function decode(text, at)
  at = skip_space(text, at)
  local first = text:sub(at, at)
  if first == '"' then return decode_string(text, at) end
  if first == "{" then return decode_table(text, at, "}") end
  if first == "[" then return decode_table(text, at, "]") end
  local word = text:match("^[%w.+-]+", at) or malformed(at)
  if WORDS[word] ~= nil then return WORDS[word], at + #word end
  return word:find("^-?%d[%d.eE+-]*$") and tonumber(word) or malformed(at), at + #word
end

-- An object's null fields are left out.
function json.decode(text)
  local value, at = decode(text, 1)
  if skip_space(text, at) <= #text then malformed(at) end
  return value
end

return json
