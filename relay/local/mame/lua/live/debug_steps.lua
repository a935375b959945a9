-- Steps a CPU. Steps are taken one at a time, because during a series MAME redraws, which would count as frames.
local console = require("live.debug_console")
local machine = require("live.machine")
local slice = require("live.slice")
local stops = require("live.debug_stops")

local steps = {}

local COMMANDS = { step = "step", stepOver = "over", stepOut = "out" }

-- The steps that were asked for, and how many are done: { device, kind, count, steps, is_armed }.
local plan

function steps.plan(params)
  plan = params
  -- Unless this CPU is already stopped, the first step only brings it to its next instruction.
  plan.steps = stops.device == params.device and 0 or -1
end

local function arm()
  if not plan.is_armed then console.run(plan.device, plan.steps < 0 and "step" or COMMANDS[plan.kind]) end
  plan.is_armed = true
end

-- Counts a stop, and says whether the plan goes on.
local function goes_on()
  local has_arrived, is_hit = stops.device == plan.device, stops.hits[1] ~= nil
  plan.is_armed = false
  if has_arrived and (not is_hit or plan.kind == "step") then plan.steps = plan.steps + 1 end
  return has_arrived and not is_hit and plan.steps < plan.count
end

-- Carries out the plan for one slice.
function steps.run(params)
  local continuation, deadline = slice(params), machine.clock() + params.ms / 1000
  arm()
  return function(event)
    local result = continuation(event)
    if event ~= "stop" or not goes_on() then return result end
    if machine.clock() >= deadline then return { ran = result.ran } end
    arm()
  end
end

-- Returns the number of steps taken. MAME forgets an unfinished step only at a stop, so this may force one.
function steps.finish()
  local taken = math.max(0, plan.steps)
  if not plan.is_armed then return taken end
  console.debugger().execution_state = "stop"
  return function(event) return event == "stop" and taken or nil end
end

return steps
