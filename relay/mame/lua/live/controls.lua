-- Input fields by name.
local machine = require("live.machine")

local controls = {
  -- By name, the buttons that are down and the analog fields that are set.
  held = {},
}

local fields, fields_of

-- Where ports share a name the first tag has it, so that the choice is the same in every run.
local function all()
  local ioport = manager.machine.ioport
  if fields and fields_of == machine.resets then return fields end
  local tags = {}
  for tag in pairs(ioport.ports) do tags[#tags + 1] = tag end
  table.sort(tags)
  fields, fields_of = {}, machine.resets
  for _, tag in ipairs(tags) do
    for name, field in pairs(ioport.ports[tag].fields) do fields[name] = fields[name] or field end
  end
  return fields
end

function controls.is_switch(field)
  return field.type_class == "dipswitch" or field.type_class == "config"
end

function controls.find(name)
  return all()[name] or machine.unknown("input field", name, all())
end

function controls.check(name, value)
  local field = controls.find(name)
  if not controls.is_switch(field) or field.settings[value] then return field end
  local choices = {}
  for setting, label in pairs(field.settings) do choices[#choices + 1] = setting .. " (" .. label .. ")" end
  table.sort(choices)
  local problem = 'The switch "%s" has no setting %d. Choices: %s.'
  machine.fail(problem:format(name, value, table.concat(choices, ", ")))
end

-- The game sees it from the next frame on.
function controls.set(name, value)
  local field = controls.check(name, value)
  if controls.is_switch(field) then
    field.user_value = value
    return
  end
  field:set_value(value)
  controls.held[name] = (value ~= 0 or field.is_analog) and value or nil
end

-- With no value the field goes back to rest, which for an analog one need not be zero.
function controls.set_or_release(name, value)
  if value then return controls.set(name, value) end
  local field = controls.find(name)
  if field.clear_value then field:clear_value() else field:set_value(field.is_analog and field.defvalue or 0) end
  controls.held[name] = nil
end

function controls.digital()
  local list = {}
  for name, field in pairs(all()) do
    if not controls.is_switch(field) and not field.is_analog then
      list[#list + 1] = { name = name, type = manager.machine.ioport:input_type_to_token(field.type, field.player) }
    end
  end
  table.sort(list, function(a, b) return a.name < b.name end)
  return list
end

return controls
