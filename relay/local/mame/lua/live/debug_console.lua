-- MAME's debugger console. A command acts on the "visible" CPU, so no tag is ever written into one.
local machine = require("live.machine")
local register = require("register")

local console = {}

function console.debugger()
  return manager.machine.debugger or machine.fail('The debugger is off. Call mame_launch with "debug": true.')
end

local function is_cpu(device)
  return device.debug and device.state and device.state.CURPC
end

function console.cpu(tag)
  local device = machine.device(tag)
  return is_cpu(device) and device or machine.unknown("CPU", tag, manager.machine.devices, is_cpu)
end

-- Returns the number of the console's newest line.
function console.mark()
  return #console.debugger().consolelog
end

-- Iterates from the newest line back to `mark`, or to the oldest that MAME has kept.
function console.back_to(mark)
  local log, number = console.debugger().consolelog, console.mark() + 1
  return function()
    number = number - 1
    if number > mark then return log[number] end
  end
end

-- Returns the lines that the command prints.
function console.run(tag, command)
  local debugger, mark = console.debugger(), console.mark()
  if tag then debugger.visible_cpu = console.cpu(tag) end
  debugger:command(command)
  local lines = {}
  for line in console.back_to(mark) do table.insert(lines, 1, line) end
  return lines
end

-- The registers that an expression can name, in order. MAME has no symbol for some, such as HL'.
function console.symbols(tag)
  local names = {}
  for name, entry in pairs(console.cpu(tag).state) do
    if name:find("^%a[%w_]*$") and math.type(register(entry)) == "integer"
      and #console.run(tag, "do " .. name) == 0 then
      names[#names + 1] = name
    end
  end
  table.sort(names)
  return names
end

return console
