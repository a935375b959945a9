-- Input fields by name.
local fields = require("fields")
local machine = require("live.machine")
local sorted_keys = require("sorted_keys")

local controls = {
  -- The values of the buttons that are down and of the analog fields that are set, by name.
  held = {},
}

local by_name, resets_when_listed

-- If two ports have a field of the same name, the first in tag order wins, so that every run chooses the same.
local function all()
  local ioport = manager.machine.ioport
  if by_name and resets_when_listed == machine.resets then return by_name end
  by_name, resets_when_listed = {}, machine.resets
  for _, tag in ipairs(sorted_keys(ioport.ports)) do
    for name, field in pairs(ioport.ports[tag].fields) do by_name[name] = by_name[name] or field end
  end
  return by_name
end

local function is_switch(field)
  return fields.switch_kind(field) ~= nil
end

local function find(name)
  return all()[name] or machine.unknown("input field", name, all())
end

-- Fails unless the field can be held for a while and then released.
function controls.check_releasable(name)
  if not is_switch(find(name)) then return end
  machine.fail(string.format('"%s" is a switch, which stays as it is set. Give it to mame_send_input with a "value" '
    .. 'and no "frames".', name))
end

local function check(name, value)
  local field = find(name)
  if not is_switch(field) or field.settings[value] then return field end
  local choices = {}
  for setting, label in pairs(field.settings) do choices[#choices + 1] = setting .. " (" .. label .. ")" end
  table.sort(choices)
  local problem = 'The switch "%s" has no setting %d. Choices: %s.'
  machine.fail(problem:format(name, value, table.concat(choices, ", ")))
end

-- The game sees it from the next frame on.
function controls.set(name, value)
  local field = check(name, value)
  if is_switch(field) then
    field.user_value = value
    return
  end
  field:set_value(value)
  controls.held[name] = (value ~= 0 or field.is_analog) and value or nil
end

-- With no value the field goes back to rest, which for an analog one need not be zero.
function controls.set_or_release(name, value)
  if value then return controls.set(name, value) end
  local field = find(name)
  if field.clear_value then field:clear_value() else field:set_value(field.is_analog and field.defvalue or 0) end
  controls.held[name] = nil
end

function controls.digital()
  local list = {}
  local function is_digital(field) return not is_switch(field) and not field.is_analog end
  for index, name in ipairs(sorted_keys(all(), is_digital)) do
    list[index] = { name = name, type = fields.token(find(name)) }
  end
  return list
end

return controls
