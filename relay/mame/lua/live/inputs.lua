local controls = require("live.controls")

local commands = {}

function commands.set_input(params)
  controls.set(params.field, params.value)
end

function commands.check_inputs(params)
  for _, name in ipairs(params.fields) do controls.find(name) end
end

return commands
