-- Feeds inputs to a function through the variable that it reads, and records what it writes back.

local job = require("one-shot.job")
local lookup = require("one-shot.lookup")
local schedule = require("one-shot.schedule")
local value_of = require("register")
local vectors = require("one-shot.vectors")

-- What CPUs call their flags. Names that mean something else on some CPU come last, and so does
-- MAME's own CURFLAGS, which some cores do not keep up to date.
local FLAGS_REGISTERS = { "CC", "AF", "CPSR", "PSW", "EFLAGS", "FLAGS", "SR", "P", "F" }
local M68000_CONDITION_CODES = 0x1F

-- Returns the register that "ccr" is read from, and the mask of its flag bits.
local function choose_flags(device, parameters)
  local register, mask = parameters.flagsRegister, 0xFFFFFFFF
  for _, name in ipairs(FLAGS_REGISTERS) do register = register or lookup.register(device, name) and name end
  register = register or "CURFLAGS"
  if register:upper() == "AF" then mask = 0xFF end
  if register:upper() == "SR" and lookup.register(device, "D7") then mask = M68000_CONDITION_CODES end
  return { register = register, mask = parameters.flagsMask or mask }
end

-- Returns `sample()`, which gives the registers in order and the flags, and the names that the CPU lacks.
local function sampler(device, names, flags)
  local entries, unknown = {}, {}
  local function find(name)
    local entry = lookup.register(device, name)
    if not entry then unknown[#unknown + 1] = name end
    return entry or { value = 0 }
  end
  for index, name in ipairs(names) do entries[index] = find(name) end
  local status = find(flags.register)
  return function()
    local values = {}
    for index, entry in ipairs(entries) do values[index] = value_of(entry) end
    return values, value_of(status) & flags.mask
  end, unknown
end

local function log_vector(vector, width)
  local words = { ("%0" .. 2 * width .. "X"):rep(2, " "):format(vector.input, vector.output) }
  for _, value in ipairs(vector.regs) do words[#words + 1] = ("%08X"):format(value) end
  job.log("%s %02X", table.concat(words, " "), vector.ccr)
end

job.run(function(parameters)
  local device, space, pc = lookup.processor(parameters.device, "program")
  local flags = choose_flags(device, parameters)
  local sample, unknown = sampler(device, parameters.regs, flags)
  job.log("# entry=%06X var=%06X width=%d", parameters.entryPc, parameters.varAddress, parameters.width)
  job.log("# input output %sccr", table.concat(parameters.regs, " ") .. (#parameters.regs > 0 and " " or ""))
  local presses = schedule.new(parameters)
  local captured = vectors.capture(space, pc, sample, parameters)

  local function is_complete()
    return #captured.vectors == #parameters.inputs
  end
  return {
    advance = function(frames)
      presses.apply(frames)
      return is_complete()
    end,
    finish = function(frames)
      presses.restore()
      for _, vector in ipairs(captured.vectors) do log_vector(vector, parameters.width) end
      local counts = ("captured=%d reads=%d writes=%d"):format(#captured.vectors, captured.reads, captured.writes)
      if is_complete() then
        job.log("# CAP done %s", counts)
      else
        job.log("# CAP timeout %s frames=%d", counts, frames)
      end
      captured.unknownRegisters, captured.flags = unknown, flags
      return captured
    end,
  }
end)
