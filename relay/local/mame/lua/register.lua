-- Returns the low 32 bits of a CPU's state entry, or its value if it is a floating-point register.
--
-- For a 64-bit register whose top bit is set, MAME gives a rounded float or, in 0.289, an error.
-- Its text is exact.
local function value_of(entry)
  return entry.value
end

return function(entry)
  local ok, value = pcall(value_of, entry)
  if math.type(value) == "integer" then return value & 0xFFFFFFFF end
  if ok and (entry.is_float or math.type(value) ~= "float") then return value end
  return tonumber(tostring(entry):gsub("%X", ""):sub(-8), 16)
end
