-- The debugger's commands. An `expression` is the relay's translation of a condition, never a caller's text.
local bytes = require("live.bytes")
local console = require("live.debug_console")
local controls = require("live.controls")
local history = require("live.debug_history")
local listing = require("live.debug_listing")
local machine = require("live.machine")
local points = require("live.debug_points")
local stops = require("live.debug_stops")

local commands = {
  debug_add = points.add,
  debug_list = points.list,
  debug_disassemble = listing.lines,
  debug_texts = listing.texts,
}

function commands.debug_describe(params)
  local tag = console.cpu(params.device).tag
  local space = machine.space(tag, params.addressSpace)
  return { device = tag, registers = console.symbols(tag), mask = space.address_mask, endian = space.endianness }
end

function commands.debug_remove(params)
  for _, id in ipairs(params.ids) do points.remove(id) end
end

function commands.debug_holds(params)
  return console.run(params.device, "print " .. params.expression)[1] == "1"
end

function commands.debug_position(params)
  local cpu = console.cpu(params.preferStopped and stops.device or params.device)
  local registers, memory = machine.values(machine.registers(cpu.tag)), {}
  for index, span in ipairs(params.memory or {}) do
    memory[index] = bytes.hex(bytes.read(machine.space(cpu.tag, "program"), span.address, span.length))
  end
  local is_stopped = cpu.tag == stops.device
  -- Between time slices CURPC is still the instruction that ran last.
  local pc = is_stopped and registers.CURPC or registers.GENPC or registers.PC or registers.CURPC
  return {
    device = cpu.tag, isStopped = is_stopped, pc = pc, registers = registers, memory = memory, hits = stops.hits,
  }
end

local MOVES = { step = "step", stepOver = "over", stepOut = "out" }

-- Takes effect when the machine next runs.
function commands.debug_move(params)
  console.run(params.device, MOVES[params.move])
end

-- Only a stop makes MAME forget a move that has not ended.
function commands.debug_abandon()
  if machine.at_stop then
    console.debugger().visible_cpu.debug:step(1)
  else
    console.debugger().execution_state = "stop"
  end
  return function(event) return event == "stop" or nil end
end

function commands.debug_record(params)
  if params.enabled then history.start(params.device, stops.device == params.device) else history.stop() end
end

function commands.debug_history(params)
  return history.last(params.device, params.count, stops.device == params.device)
end

-- Power off and on. The debugger stops the new machine before its first instruction.
function commands.debug_reset()
  local recorded = history.recording and history.recording.device
  history.stop()
  manager.machine:hard_reset()
  local is_new = false
  return function(event)
    -- While MAME loads the ROMs again it calls back with no debugger.
    if not manager.machine.debugger then is_new, stops.mark = true, 0 end
    if not is_new or event ~= "stop" then return nil end
    machine.frame, machine.is_drawn, machine.resets = 0, false, machine.resets + 1
    for name, value in pairs(controls.held) do controls.set(name, value) end
    points.reinstall()
    if recorded then history.start(recorded, stops.device == recorded) end
    return true
  end
end

return commands
