-- Captures the machine at the ticks of a game's logic, from inside a tap on the trigger.
local bytes = require("live.bytes")
local controls = require("live.controls")
local json = require("json")
local machine = require("live.machine")
local slice = require("live.slice")
local taps = require("taps")

local commands = {}

local MAX_PCS = 9

-- The current capture's request and progress.
local watch

local function copy(values)
  local result = json.object()
  for name, value in pairs(values) do result[name] = value end
  return result
end

-- Sets the inputs of the tick that comes next.
local function follow_plan()
  local step = watch.steps[watch.step]
  if step and watch.in_step == step.ticks then
    watch.step, watch.in_step = watch.step + 1, 0
    step = watch.steps[watch.step]
  end
  watch.in_step = watch.in_step + 1
  for name in pairs(watch.held_before) do controls.set_or_release(name, step and step.values[name]) end
end

local function capture(pc)
  local memory = watch.memory
  watch.ticks[#watch.ticks + 1] = {
    index = watch.captured,
    frame = machine.frame,
    pc = pc,
    inputs = watch.frame_inputs,
    registers = machine.values(watch.registers),
    hex = memory and bytes.hex(bytes.read(watch.space, memory.address, memory.length)) or "",
  }
  watch.captured, watch.since = watch.captured + 1, machine.frame
end

local function on_access(address)
  if not watch.frame_inputs or watch.captured == watch.count then return end
  local pc = watch.pc.value & watch.space.address_mask
  if #watch.pcs < MAX_PCS and not watch.is_listed[pc] then
    watch.pcs[#watch.pcs + 1], watch.is_listed[pc] = pc, true
  end
  if pc < watch.trigger.pcLow or pc > watch.trigger.pcHigh then return end

  -- A trigger wider than the bus takes one instruction several accesses.
  local last = watch.last
  if last and last.pc == pc and last.frame == machine.frame and not last[address] then
    last[address] = true
    return
  end
  watch.last = { pc = pc, frame = machine.frame, [address] = true }

  if watch.skip > 0 then watch.skip = watch.skip - 1 else capture(pc) end
  if watch.skip == 0 then follow_plan() end
end

function commands.check_trigger(params)
  local space, trigger = machine.space(params.device, "program"), params.trigger
  if trigger.address + trigger.length - 1 > space.address_mask then
    machine.fail(string.format('The trigger 0x%X is outside the program space, which ends at 0x%X. '
      .. 'Check "triggerAddress".', trigger.address, space.address_mask))
  end
end

function commands.arm_ticks(params)
  commands.check_trigger(params)
  local space, trigger = machine.space(params.device, "program"), params.trigger
  if params.memory then bytes.check(space, params.memory.address, params.memory.length) end
  local registers, held_before = machine.registers(params.device), {}
  for _, step in ipairs(params.steps or {}) do
    for name in pairs(step.values) do
      controls.check_releasable(name)
      held_before[name] = controls.held[name] or false
    end
  end

  watch = {
    space = space, registers = registers, pc = machine.pc(registers),
    trigger = trigger, memory = params.memory, skip = params.skip, count = params.count,
    max_frames = params.maxFrames, since = machine.frame,
    steps = params.steps or {}, step = 1, in_step = 0, held_before = held_before,
    captured = 0, ticks = {}, pcs = {}, is_listed = {},
  }
  watch.tap = taps.install(space, trigger.access, trigger.address, trigger.address + trigger.length - 1, on_access)
  if watch.skip == 0 then follow_plan() end
end

function commands.run_ticks(params)
  local function is_done()
    return watch.captured == watch.count or machine.frame - watch.since >= watch.max_frames
  end
  -- MAME reads the inputs as each frame begins.
  local function after_frame()
    watch.frame_inputs = copy(controls.held)
    return is_done()
  end
  after_frame()
  return slice(params, after_frame, function(result)
    local problem = taps.take_error()
    if problem then machine.fail("The capture failed: " .. problem) end
    result.ticks, result.done = watch.ticks, is_done()
    watch.ticks, watch.frame_inputs = {}, nil
  end)
end

function commands.disarm_ticks()
  watch.tap.remove()
  for name, value in pairs(watch.held_before) do controls.set_or_release(name, value) end
  return watch.pcs
end

return commands
