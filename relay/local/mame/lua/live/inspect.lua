-- Describes the machine's hardware. None of this touches a bus.
local bytes = require("live.bytes")
local machine = require("live.machine")
local sorted_keys = require("sorted_keys")
local switches = require("live.inspect_switches")

local commands = { inspect_switches = switches.list, inspect_set_switch = switches.set }

-- Returns a list of `describe(key, value)` for each entry of a table, in the order of the keys.
local function sorted(map, describe)
  local list = {}
  for index, key in ipairs(sorted_keys(map)) do list[index] = describe(key, map[key]) end
  return list
end

function commands.inspect_devices()
  return sorted(manager.machine.devices, function(tag, device)
    local spaces = sorted_keys(device.spaces)
    local is_cpu = device.state and device.state.CURPC and true or nil
    return { tag = tag, type = device.shortname, name = device.name, cpu = is_cpu, spaces = spaces[1] and spaces }
  end)
end

local function handler(side)
  local name = side.name ~= "" and side.name or nil
  return { type = side.handlertype, name = name or side.tag }
end

function commands.inspect_map(params)
  local space, entries = machine.space(params.device, params.addressSpace), {}
  for index, entry in ipairs(space.map and space.map.entries or {}) do
    local lanes = entry.mask & ((1 << space.data_width) - 1)
    entries[index] = {
      first = entry.address_start, last = entry.address_end, mirror = entry.address_mirror,
      lanes = lanes ~= 0 and string.format("0x%0" .. space.data_width // 4 .. "X", lanes) or nil,
      read = handler(entry.read), write = handler(entry.write),
      share = entry.share, region = entry.region, regionOffset = entry.region and entry.region_offset,
    }
  end
  return { mask = space.address_mask, dataBits = space.data_width, endian = space.endianness, entries = entries }
end

-- `kind` is "regions" or "shares".
function commands.inspect_blocks(params)
  return sorted(manager.machine.memory[params.kind], function(tag, block)
    return { tag = tag, size = block.size, bits = block.bitwidth, endian = block.endianness }
  end)
end

-- Reads byte by byte, which gives the byte order of the emulated hardware and not the host's.
function commands.inspect_read(params)
  local block, parts = manager.machine.memory[params.kind][params.tag], {}
  local read = block.read_u8
  for index = 1, params.length do parts[index] = string.char(read(block, params.offset + index - 1)) end
  return bytes.hex(table.concat(parts))
end

function commands.inspect_palettes()
  return sorted(manager.machine.palettes, function(tag, palette) return { tag = tag, size = palette.entries } end)
end

function commands.inspect_colours(params)
  local palette, colours = manager.machine.palettes[params.tag], {}
  for index = 1, params.count do colours[index] = palette:pen_color(params.first + index - 1) & 0xFFFFFF end
  return colours
end

function commands.inspect_start_recording(params)
  return manager.machine.sound:start_recording(params.path)
end

function commands.inspect_stop_recording()
  manager.machine.sound:stop_recording()
end

return commands
