-- The caller's own Lua.
local machine = require("live.machine")

local commands = {}

local INSTRUCTIONS_PER_CHECK = 10000

-- Its globals last from call to call, which also keeps its taps from being collected.
local globals = setmetatable({}, { __index = _ENV })

local deadline, expired

local function watchdog()
  if not deadline or machine.clock() < deadline then return end
  expired = true
  -- From now on every instruction of the caller's fails, so that no pcall of theirs can keep a loop going.
  debug.sethook(watchdog, "", 1)
  if debug.getinfo(2, "S").source ~= debug.getinfo(1, "S").source then error("timeout", 0) end
end

-- A hook belongs to one coroutine.
local function watched(body)
  return function(...)
    debug.sethook(watchdog, "", INSTRUCTIONS_PER_CHECK)
    return body(...)
  end
end

globals.coroutine = setmetatable({
  create = function(body) return coroutine.create(watched(body)) end,
  wrap = function(body) return coroutine.wrap(watched(body)) end,
}, { __index = coroutine })

function commands.execute(params)
  globals.M, globals.machine = manager.machine, manager.machine
  local chunk, problem = load(params.code, "=code", "t", globals)
  if not chunk then machine.fail("The Lua does not compile: " .. problem) end

  deadline, expired = machine.clock() + params.seconds, false
  local ok, result = pcall(watched(chunk))
  deadline = nil
  debug.sethook()

  local paused = manager.machine.paused
  if paused then emu.unpause() end
  if expired then return { expired = true } end
  if not ok then machine.fail("Lua error: " .. tostring(result)) end
  return { result = result, paused = paused }
end

return commands
