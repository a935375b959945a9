-- Runs the caller's own Lua.
local json = require("json")
local machine = require("live.machine")
local on_tap_errors = require("tap_errors")
local try = require("try")

local commands = {}

local INSTRUCTIONS_PER_CHECK = 10000
local HEARTBEAT_SECONDS = 0.5

-- The caller's globals last from call to call, which also keeps its taps from being collected.
local globals = setmetatable({}, { __index = _ENV })

local deadline, expired, next_heartbeat

-- Input cannot be polled, but a write fails once the relay has gone or wants MAME to exit.
local function is_abandoned()
  if machine.clock() < next_heartbeat then return false end
  next_heartbeat = machine.clock() + HEARTBEAT_SECONDS
  return not (io.stdout:write("\n") and io.stdout:flush())
end

-- The watchdog never interrupts these files, because they hold the code that ends the call.
local EXEMPT_SOURCES = { [debug.getinfo(1, "S").source] = true, [debug.getinfo(try, "S").source] = true }

local function watchdog()
  if not deadline or not (expired or machine.clock() >= deadline or is_abandoned()) then return end
  expired = true
  -- From now on every instruction of the caller's fails, so that no pcall of theirs can keep a loop going.
  debug.sethook(watchdog, "", 1)
  if not EXEMPT_SOURCES[debug.getinfo(2, "S").source] then error("timeout", 0) end
end

-- Each coroutine needs a hook of its own.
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

-- A result that is too long goes to a file whole, and only its start is returned.
local function bounded(result, params)
  local text = json.encode(result)
  local characters = utf8.len(text)
  if characters <= params.maxCharacters then return { json = text } end
  local file = assert(io.open(params.path, "wb"))
  assert(file:write(text))
  assert(file:close())
  return { json = text:sub(1, utf8.offset(text, params.maxCharacters // 2 + 1) - 1), characters = characters }
end

local is_watching_taps = false

function commands.execute(params)
  if not is_watching_taps then
    on_tap_errors(function(message) machine.tap_error = machine.tap_error or message end)
    is_watching_taps = true
  end
  globals.M, globals.machine = manager.machine, manager.machine
  local chunk, problem = load(params.code, "=code", "t", globals)
  if not chunk then machine.fail("The Lua does not compile: " .. problem) end

  deadline, expired = machine.clock() + params.seconds, false
  next_heartbeat = machine.clock() + HEARTBEAT_SECONDS
  local ok, result = try(watched(chunk))
  deadline = nil
  debug.sethook()

  local paused = manager.machine.paused
  if paused then emu.unpause() end
  if expired then return { expired = true } end
  if not ok then machine.fail("Lua error: " .. tostring(result)) end
  local answer = bounded(result, params)
  answer.paused = paused
  return answer
end

return commands
