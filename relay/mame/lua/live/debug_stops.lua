-- What the debugger needs done each time the machine comes back to the bridge, and each time it leaves.
local console = require("live.debug_console")
local history = require("live.debug_history")
local points = require("live.debug_points")

local stops = {
  -- The tag of the CPU that is stopped before an instruction, if one is.
  device = nil,
  hits = {},
  -- Console lines up to this one have been searched for hits.
  mark = 0,
}

function stops.arrive(event)
  local debugger = manager.machine.debugger
  if not debugger then return end
  stops.device, stops.hits = nil, {}
  if event == "stop" then
    stops.device, stops.hits = debugger.visible_cpu.tag, points.collect(stops.mark)
    stops.mark = console.mark()
  else
    -- Outside a stop MAME would take the bridge's reads and writes for the CPU's.
    points.enable_watchpoints(false)
  end
end

function stops.leave(event)
  if not manager.machine.debugger then return end
  local debugger = console.debugger()
  if history.recording then debugger.visible_cpu = manager.machine.devices[history.recording.device] end
  if event ~= "stop" then
    points.enable_watchpoints(true)
  else
    -- Otherwise MAME reports the same stop a second time.
    debugger.execution_state = "run"
  end
end

return stops
