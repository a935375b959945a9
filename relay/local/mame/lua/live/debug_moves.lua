-- Steps. They are made one at a time: during a run of them MAME redraws, which the bridge would count as frames.
local console = require("live.debug_console")
local machine = require("live.machine")
local slice = require("live.slice")
local stops = require("live.debug_stops")

local moves = {}

local COMMANDS = { step = "step", stepOver = "over", stepOut = "out" }

-- { device, move, count, steps, is_armed }
local plan

function moves.plan(params)
  -- From anywhere else, a first step only brings this CPU to its next instruction.
  plan = params
  plan.steps = stops.device == params.device and 0 or -1
end

local function arm()
  if not plan.is_armed then console.run(plan.device, plan.steps < 0 and "step" or COMMANDS[plan.move]) end
  plan.is_armed = true
end

-- Counts a stop, and says whether the plan goes on.
local function goes_on()
  local has_arrived, is_hit = stops.device == plan.device, stops.hits[1] ~= nil
  plan.is_armed = false
  if has_arrived and (not is_hit or plan.move == "step") then plan.steps = plan.steps + 1 end
  return has_arrived and not is_hit and plan.steps < plan.count
end

-- A slice of the plan.
function moves.run(params)
  local job, deadline = slice(params), machine.clock() + params.ms / 1000
  arm()
  return function(event)
    local result = job(event)
    if event ~= "stop" or not goes_on() then return result end
    if machine.clock() >= deadline then return { ran = result.ran } end
    arm()
  end
end

-- Gives the steps made. Only a stop makes MAME forget a move that has not ended, so this may force one.
function moves.finish()
  local steps = math.max(0, plan.steps)
  if not plan.is_armed then return steps end
  console.debugger().execution_state = "stop"
  return function(event) return event == "stop" and steps or nil end
end

return moves
