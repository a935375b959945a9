-- Finds the parts of the machine that parameters name. A wrong name raises an error that lists the right ones.

local sorted_keys = require("sorted_keys")

local lookup = {}

function lookup.unknown(kind, name, choices)
  table.sort(choices)
  error({ kind = kind, name = name, choices = choices })
end

local function is_processor(device)
  return next(device.spaces) ~= nil and device.state ~= nil and lookup.register(device, "CURPC") ~= nil
end

function lookup.register(device, name)
  return device.state[name] or device.state[name:upper()]
end

-- Returns the device, its address space and its program counter.
function lookup.processor(tag, space_name)
  local devices = manager.machine.devices
  local device = devices[tag]
  if not (device and is_processor(device)) then lookup.unknown("CPU", tag, sorted_keys(devices, is_processor)) end
  local space = device.spaces[space_name] or lookup.unknown("address space", space_name, sorted_keys(device.spaces))
  return device, space, lookup.register(device, "PC") or lookup.register(device, "CURPC")
end

-- Lists every input as {port, name, field}, sorted by port and then by bit.
function lookup.inputs()
  local inputs = {}
  for tag, port in pairs(manager.machine.ioport.ports) do
    for name, field in pairs(port.fields) do
      -- MAME lists "P1 A" a second time, as its template "%p A".
      if not name:find("%p", 1, true) then inputs[#inputs + 1] = { port = tag, name = name, field = field } end
    end
  end
  table.sort(inputs, function(a, b)
    if a.port ~= b.port then return a.port < b.port end
    if a.field.mask ~= b.field.mask then return a.field.mask < b.field.mask end
    return a.name < b.name
  end)
  return inputs
end

return lookup
