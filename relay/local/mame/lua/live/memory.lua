-- Memory and registers.
local bytes = require("live.bytes")
local machine = require("live.machine")
local register = require("register")
local slice = require("live.slice")

local commands = {}

local function space_of(params)
  return machine.space(params.device, params.addressSpace)
end

function commands.read(params)
  return bytes.hex(bytes.read(space_of(params), params.address, params.length))
end

function commands.write(params)
  bytes.write(space_of(params), params.address, params.hex)
end

function commands.get_registers(params)
  return machine.values(machine.registers(params.device))
end

-- Returns the address of the instruction that ran last, and the PC register, which may have run ahead of it.
function commands.get_pcs(params)
  local entries, mask = machine.registers(params.device), machine.space(params.device, "program").address_mask
  local pc = machine.pc(entries)
  return { register(entries.CURPC or pc) & mask, register(pc) & mask }
end

function commands.set_register(params)
  local entries = machine.registers(params.device)
  local entry = entries[params.name] or entries[params.name:upper()]
    or machine.unknown("register", params.name, entries)
  if entry.writeable == false then machine.fail(params.name .. " is read-only.") end
  entry.value = params.value
  return machine.values({ entry })[1]
end

-- Returns the byte order, and the ranges that the address map declares as RAM.
function commands.describe_space(params)
  local space = space_of(params)
  local ram = {}
  for _, entry in ipairs(space.map and space.map.entries or {}) do
    if entry.read.handlertype == "ram" then
      ram[#ram + 1] = { first = entry.address_start, last = entry.address_end }
    end
  end
  return { endian = space.endianness, mask = space.address_mask, ram = ram }
end

local watched

-- Chooses the bytes and registers that `sample_watched` and `step_and_sample` give, in that order.
function commands.watch(params)
  local space, all = space_of(params), machine.registers(params.device)
  local entries = {}
  for index, name in ipairs(params.registers) do entries[index] = all[name] end
  watched = function()
    local values = {}
    for index, address in ipairs(params.addresses) do values[index] = space:read_u8(address) end
    for _, value in ipairs(machine.values(entries)) do values[#values + 1] = value end
    return values
  end
end

function commands.sample(params)
  return space_of(params):read_u8(params.address)
end

function commands.sample_watched()
  return watched()
end

function commands.step_and_sample()
  return slice({ frames = 1, ms = 0 }, nil, function(result) result.values = watched() end)
end

return commands
