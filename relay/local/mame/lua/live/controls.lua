-- Input fields by name.
local fields = require("fields")
local machine = require("live.machine")

local controls = {
  -- By name, the buttons that are down and the analog fields that are set.
  held = {},
}

local by_name, known_at

-- Where ports share a name the first tag has it, so that the choice is the same in every run.
local function all()
  local ioport = manager.machine.ioport
  if by_name and known_at == machine.resets then return by_name end
  local tags = {}
  for tag in pairs(ioport.ports) do tags[#tags + 1] = tag end
  table.sort(tags)
  by_name, known_at = {}, machine.resets
  for _, tag in ipairs(tags) do
    for name, field in pairs(ioport.ports[tag].fields) do by_name[name] = by_name[name] or field end
  end
  return by_name
end

function controls.is_switch(field)
  return fields.switch_kind(field) ~= nil
end

function controls.find(name)
  return all()[name] or machine.unknown("input field", name, all())
end

-- For what is held for a while and then let go.
function controls.check_releasable(name)
  if not controls.is_switch(controls.find(name)) then return end
  machine.fail(string.format('"%s" is a switch, which stays as it is set. Give it to mame_send_input with a "value" '
    .. 'and no "frames".', name))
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
      list[#list + 1] = { name = name, type = fields.token(field) }
    end
  end
  table.sort(list, function(a, b) return a.name < b.name end)
  return list
end

return controls
