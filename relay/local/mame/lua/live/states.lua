-- MAME only schedules a save or a load. Pausing straight afterwards has it done with no time passing.
local machine = require("live.machine")

local commands = {}

-- MAME gives up after an emulated second of waiting for a moment at which it can save.
local MAX_WAIT_FRAMES = 130

local function exists(path)
  local file = io.open(path, "rb")
  return file ~= nil and file:close()
end

-- Works out the frame of a loaded state. The screen's own count rises only when the blanking after a frame ends.
local function loaded_frame()
  local screen, seconds = machine.screen(), manager.machine.time:as_double()
  if not screen then return math.floor(seconds * 60 + 0.5) end
  local counted = screen:frame_number()
  return seconds / screen.frame_period > counted + 0.999 and counted + 1 or counted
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
    if machine.frame - first > MAX_WAIT_FRAMES then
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
    machine.frame = loaded_frame()
    machine.is_drawn = false
    return true
  end
end

return commands
