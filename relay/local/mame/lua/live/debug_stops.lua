-- What the debugger needs done each time the machine comes back to the bridge, and each time it leaves.
local console = require("live.debug_console")
local history = require("live.debug_history")
local machine = require("live.machine")
local points = require("live.debug_points")

local stops = {
  -- The tag of the CPU that is stopped before an instruction, if one is.
  device = nil,
  hits = {},
  hard_resets = 0,
}

-- Console lines up to this one have been searched for hits.
local mark = 0

local is_new = false

stops.subscription = (emu.add_machine_stop_notifier or emu.register_stop)(function() is_new = true end)

-- A hard reset makes a new debugger, which stops before the first instruction.
local function follow_reset(first)
  is_new, mark, stops.hard_resets = false, 0, stops.hard_resets + 1
  points.reinstall()
  local recording = history.recording
  if recording then history.start(recording.device, recording.device == first) end
end

function stops.arrive(event)
  if not machine.has_debugger then return end
  stops.device, stops.hits = event == "stop" and console.debugger().visible_cpu.tag or nil, {}
  if is_new then follow_reset(stops.device) end
  if event == "stop" then
    stops.hits = points.collect(mark)
    mark = console.mark()
  else
    points.enable_watchpoints(false)
  end
end

function stops.leave(event)
  if not machine.has_debugger then return end
  local debugger = console.debugger()
  if history.recording then debugger.visible_cpu = manager.machine.devices[history.recording.device] end
  if event == "stop" then
    -- Otherwise MAME reports the same stop a second time.
    debugger.execution_state = "run"
  else
    points.enable_watchpoints(true)
  end
end

return stops
