-- Reads and writes bytes on a bus, and converts them to and from hex.
local machine = require("live.machine")

local bytes = {}

local DIGITS = {}
for value = 0, 255 do DIGITS[string.char(value)] = string.format("%02x", value) end

function bytes.hex(data)
  return (data:gsub(".", DIGITS))
end

function bytes.check(space, address, length)
  if address + length - 1 <= space.address_mask then return end
  machine.fail(string.format("0x%X-0x%X is outside the %s space, which ends at 0x%X.",
    address, address + length - 1, space.name, space.address_mask))
end

function bytes.read(space, address, length)
  bytes.check(space, address, length)
  if space.shift == 0 then return space:read_range(address, address + length - 1, 8) end
  local parts = {}
  for offset = 0, length - 1 do parts[offset + 1] = string.char(space:read_u8(address + offset)) end
  return table.concat(parts)
end

function bytes.write(space, address, hex)
  bytes.check(space, address, #hex // 2)
  for offset = 0, #hex // 2 - 1 do
    space:write_u8(address + offset, tonumber(hex:sub(offset * 2 + 1, offset * 2 + 2), 16))
  end
end

return bytes
