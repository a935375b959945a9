-- DIP switches and configuration settings. They go by port and mask, as many share a name such as "Unused".
local switches = {}

local function describe(tag, field)
  local settings = {}
  for value, name in pairs(field.settings) do settings[#settings + 1] = { value = value, name = name } end
  table.sort(settings, function(a, b) return a.value < b.value end)
  return { name = field.name, port = tag, mask = field.mask, kind = field.type_class, value = field.user_value,
    default = field.defvalue, settings = settings }
end

-- Asking the class of an unused field raises an error.
local function is_switch(field)
  local _, class = pcall(function() return field.type_class end)
  return class == "dipswitch" or class == "config"
end

function switches.list()
  local list = {}
  for tag, port in pairs(manager.machine.ioport.ports) do
    local seen = 0
    for bit = 0, 31 do
      local field = seen & (1 << bit) == 0 and port:field(1 << bit)
      if field and is_switch(field) then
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
