-- Tells what kind of input a field is. This avoids `type_class`, which throws for an unused field.
local fields = {}

local SWITCH_KINDS = { DIPSWITCH = "dipswitch", CONFIG = "config" }

-- MAME's name for the type, such as "P1_BUTTON1".
function fields.token(field)
  return manager.machine.ioport:input_type_to_token(field.type, field.player)
end

-- Returns "dipswitch" or "config", or nil if the field is not a switch.
function fields.switch_kind(field)
  return SWITCH_KINDS[manager.machine.ioport:input_type_to_token(field.type, 0)]
end

return fields
