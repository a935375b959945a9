-- Feeds inputs to a function through the variable that it reads, and records what it writes back.

local job = require("one-shot.job")
local lookup = require("one-shot.lookup")
local schedule = require("one-shot.schedule")
local vectors = require("one-shot.vectors")

-- Returns `sample()`, which gives the registers in order and the flags, and the names that the CPU lacks.
local function sampler(device, parameters)
  local entries, unknown = {}, {}
  local function find(name)
    local entry = lookup.register(device, name)
    if not entry then unknown[#unknown + 1] = name end
    return entry or { value = 0 }
  end
  for index, name in ipairs(parameters.regs) do entries[index] = find(name) end
  local flags = find(parameters.flagsRegister)
  return function()
    local values = {}
    for index, entry in ipairs(entries) do values[index] = entry.value & 0xFFFFFFFF end
    return values, flags.value & parameters.flagsMask
  end, unknown
end

local function log_vector(vector, width)
  local words = { ("%0" .. 2 * width .. "X"):rep(2, " "):format(vector.input, vector.output) }
  for _, value in ipairs(vector.regs) do words[#words + 1] = ("%08X"):format(value) end
  job.log("%s %02X", table.concat(words, " "), vector.ccr)
end

job.run(function(parameters)
  local device, space, pc = lookup.processor(parameters.device, "program")
  local sample, unknown = sampler(device, parameters)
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
    conclude = function(frames)
      presses.restore()
      for _, vector in ipairs(captured.vectors) do log_vector(vector, parameters.width) end
      local counts = ("captured=%d reads=%d writes=%d"):format(#captured.vectors, captured.reads, captured.writes)
      if is_complete() then
        job.log("# CAP done %s", counts)
      else
        job.log("# CAP timeout %s frames=%d", counts, frames)
      end
      captured.unknownRegisters = unknown
      return captured
    end,
  }
end)
