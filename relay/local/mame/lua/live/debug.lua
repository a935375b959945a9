-- The debugger's commands. An `expression` is the relay's translation of a condition, never a caller's text.
local bytes = require("live.bytes")
local console = require("live.debug_console")
local controls = require("live.controls")
local history = require("live.debug_history")
local listing = require("live.debug_listing")
local machine = require("live.machine")
local points = require("live.debug_points")
local steps = require("live.debug_steps")
local stops = require("live.debug_stops")

local commands = {
  debug_add = points.add,
  debug_list = points.list,
  debug_plan = steps.plan,
  debug_run = steps.run,
  debug_finish = steps.finish,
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

function commands.debug_record(params)
  if params.enabled then history.start(params.device, stops.device == params.device) else history.stop() end
end

function commands.debug_history(params)
  return history.last(params.device, params.count, stops.device == params.device)
end

-- Switches the machine off and on. The debugger stops the new machine before its first instruction.
function commands.debug_reset()
  manager.machine:hard_reset()
  local before = stops.hard_resets
  return function()
    if stops.hard_resets == before then return nil end
    machine.frame, machine.is_drawn = 0, false
    for name, value in pairs(controls.held) do controls.set(name, value) end
    return true
  end
end

return commands
