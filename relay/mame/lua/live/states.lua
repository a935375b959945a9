-- MAME only schedules a save or a load. Pausing straight afterwards has it done with no time passing.
local machine = require("live.machine")

local commands = {}

-- MAME gives up after an emulated second of waiting for a moment at which it can save.
local PATIENCE_FRAMES = 130

local function exists(path)
  local file = io.open(path, "rb")
  return file ~= nil and file:close()
end

local function screen_frame()
  local screen = machine.screen()
  return screen and screen:frame_number()
end

function commands.save(params)
  local first, seconds = machine.frame, manager.machine.time:as_double()
  os.remove(params.path)
  manager.machine:save(params.path)
  emu.pause()
  return function(event)
    if event == "stop" then return nil end
    if exists(params.path) then
      local ran = manager.machine.time:as_double() - seconds
      return { secondsRun = ran, supported = manager.machine.system.supports_save }
    end
    if machine.frame - first > PATIENCE_FRAMES then
      machine.fail("MAME could not save this system's state. Run a few frames and try again.")
    end
  end
end

-- MAME says nothing if this fails. The relay has checked the file, and saved at this same moment to
-- prove that the scheduler allows it.
function commands.load(params)
  manager.machine:load(params.path)
  emu.pause()
  return function(event)
    if event ~= "pause" then return nil end
    machine.frame = screen_frame() or math.floor(manager.machine.time:as_double() * 60 + 0.5)
    machine.is_drawn = false
    return true
  end
end

return commands
