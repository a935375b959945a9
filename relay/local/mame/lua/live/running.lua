local controls = require("live.controls")
local machine = require("live.machine")
local slice = require("live.slice")

local commands = {}

function commands.describe()
  local screen = machine.screen()
  return {
    system = manager.machine.system.name,
    title = manager.machine.system.description,
    frameSeconds = screen and screen.frame_period or 1 / 60,
    aspect = manager.machine.video.snapshot_target.current_view.effective_aspect,
    inputs = controls.digital(),
  }
end

function commands.run(params)
  return slice(params)
end

return commands
