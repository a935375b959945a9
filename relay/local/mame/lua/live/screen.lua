local machine = require("live.machine")

local commands = {}

-- Writes the displayed picture to a file as 32-bit ARGB words, since standard output is not binary everywhere.
function commands.picture(params)
  if not machine.screen() then machine.fail("This system has no screen.") end
  local video = manager.machine.video
  local width, height = video:snapshot_size()
  local file = assert(io.open(params.path, "wb"))
  file:write((video:snapshot_pixels()))
  file:close()
  return { width = width, height = height, isDrawn = machine.is_drawn }
end

return commands
