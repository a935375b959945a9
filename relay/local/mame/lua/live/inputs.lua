local controls = require("live.controls")

local commands = {}

function commands.set_input(params)
  controls.set(params.field, params.value)
end

function commands.release_input(params)
  controls.set_or_release(params.field)
end

function commands.check_inputs(params)
  for _, name in ipairs(params.fields) do controls.check_releasable(name) end
end

return commands
