-- Updates the debugger's state each time MAME calls the bridge, and restores it before the machine runs on.
local console = require("live.debug_console")
local history = require("live.debug_history")
local machine = require("live.machine")
local points = require("live.debug_points")
local shutdown = require("shutdown")

local stops = {
  -- The tag of the CPU that is stopped before an instruction, if one is.
  device = nil,
  hits = {},
  hard_resets = 0,
}

-- Console lines up to this one have been searched for hits.
local mark = 0

local was_reset = false

shutdown.on_stop(function() was_reset = true end)

-- A hard reset makes a new debugger, which stops before the first instruction.
local function follow_reset(stopped_tag)
  was_reset, mark, stops.hard_resets = false, 0, stops.hard_resets + 1
  points.reinstall()
  local recording = history.recording
  if recording then history.start(recording.device, recording.device == stopped_tag) end
end

function stops.before_serving(event)
  if not machine.has_debugger then return end
  stops.device, stops.hits = event == "stop" and console.debugger().visible_cpu.tag or nil, {}
  if was_reset then follow_reset(stops.device) end
  if event == "stop" then
    stops.hits = points.collect(mark)
    mark = console.mark()
  else
    points.enable_watchpoints(false)
  end
end

function stops.after_serving(event)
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
