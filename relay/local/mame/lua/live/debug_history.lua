-- The instructions that ran last. MAME keeps only their addresses, so to have registers too a trace
-- prints them to the console, whose buffer is a ring and so never fills a disk.
local console = require("live.debug_console")

local history = {}

local NULL_FILE = package.config:sub(1, 1) == "\\" and "NUL" or "/dev/null"
-- This many stay within MAME's limits on a command's parameters and on a console line.
local REGISTERS_PER_LINE = 12

-- While recording, this is { device, names, mark }. A trace's action sees only the visible CPU, so there is one.
history.recording = nil

local function print_commands(names)
  local commands = {}
  for first = 1, #names, REGISTERS_PER_LINE do
    local part = table.move(names, first, math.min(#names, first + REGISTERS_PER_LINE - 1), 1, {})
    commands[#commands + 1] = string.format('printf "romtab at %d%s",%s',
      first, string.rep(" %X", #part), table.concat(part, ","))
  end
  return table.concat(commands, ";")
end

function history.stop()
  if history.recording then console.run(history.recording.device, "trace off") end
  history.recording = nil
end

-- `is_stopped` says that the CPU is about to run an instruction, which the trace has then already missed.
function history.start(tag, is_stopped)
  local names = console.symbols(tag)
  history.stop()
  local action = print_commands(names)
  history.recording = { device = tag, names = names, mark = console.mark() }
  console.run(tag, string.format("trace %s,,noloop,{%s}", NULL_FILE, action))
  if is_stopped then console.run(tag, action) end
end

local function recorded(count)
  local names, rows, registers = history.recording.names, {}, {}
  for line in console.back_to(history.recording.mark) do
    local first, values = line:match("^romtab at (%d+)(.*)")
    local index = tonumber(first)
    for value in (values or ""):gmatch("%x+") do
      registers[names[index]], index = tonumber(value, 16) & 0xFFFFFFFF, index + 1
    end
    if first == "1" then
      table.insert(rows, 1, { pc = registers.CURPC, registers = registers })
      if #rows == count then break end
      registers = {}
    end
  end
  return rows
end

local function addresses(tag, count)
  local rows = {}
  for _, line in ipairs(console.run(tag, "history")) do
    local pc = line:match("^(%x+):")
    if pc then rows[#rows + 1] = { pc = tonumber(pc, 16) } end
  end
  return table.move(rows, math.max(1, #rows - count + 1), #rows, 1, {})
end

-- Returns the oldest instruction first. MAME records an instruction before it stops there, so that one is left out.
function history.last(tag, count, is_stopped)
  if is_stopped then count = count + 1 end
  local is_recorded = history.recording and history.recording.device == tag
  local rows = is_recorded and recorded(count) or addresses(tag, count)
  if is_stopped then table.remove(rows) end
  return { rows = rows, isRecorded = is_recorded == true }
end

return history
