-- DIP switches and configuration settings. Port and mask identify one, as many share a name such as "Unused".
local fields = require("fields")

local switches = {}

local function describe(tag, field)
  local settings = {}
  for value, name in pairs(field.settings) do settings[#settings + 1] = { value = value, name = name } end
  table.sort(settings, function(a, b) return a.value < b.value end)
  return { name = field.name, port = tag, mask = field.mask, kind = fields.switch_kind(field),
    value = field.user_value, default = field.defvalue, settings = settings }
end

function switches.list()
  local list = {}
  for tag, port in pairs(manager.machine.ioport.ports) do
    local seen = 0
    for bit = 0, 31 do
      local field = seen & (1 << bit) == 0 and port:field(1 << bit)
      if field and fields.switch_kind(field) then
        seen = seen | field.mask
        list[#list + 1] = describe(tag, field)
      end
    end
  end
  table.sort(list, function(a, b) return a.port < b.port or a.port == b.port and a.mask < b.mask end)
  return list
end

function switches.set(params)
  local field = manager.machine.ioport.ports[params.port]:field(params.mask)
  field.user_value = params.value
  return describe(params.port, field)
end

return switches
