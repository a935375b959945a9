-- Serves the relay's requests, one line of JSON each, from standard input. A reply starts with
-- its request's id.
--
-- The machine stands still for as long as this blocks on input, which costs no CPU. A command is
-- `function(params)` that returns its result. If it needs the machine to run, it returns a continuation instead:
-- a `function(event)` that is called each time MAME calls back, until it returns the result. The events are
-- "frame", "stop" and "pause" (see live/machine.lua).
local MODULES = {
  "live.running",
  "live.memory",
  "live.inputs",
  "live.states",
  "live.screen",
  "live.execute",
  "live.ticks",
  "live.debug",
  "live.inspect",
}

-- MAME runs this script again after every reset.
if package.loaded["live.machine"] then return package.loaded["live.machine"].restarted() end
package.path = os.getenv("ROMTAB_LUA_DIRECTORY") .. "/?.lua;" .. package.path
local json = require("json")
local machine = require("live.machine")
local stops = require("live.debug_stops")
local try = require("try")

-- MAME and `print` write to standard output too.
local MARKER = "\1romtab"
local MAX_ERROR_BYTES = 2000

local commands = {}
for _, module in ipairs(MODULES) do
  for name, command in pairs(require(module)) do commands[name] = command end
end

-- The current request's id, and its continuation if it has one. Request 0 is the greeting that ends a launch.
local id, continuation = 0, function() return commands.describe() end

local function describe_error(problem)
  local described = type(problem) == "table" and problem or { message = tostring(problem) }
  if described.message and #described.message > MAX_ERROR_BYTES then
    described.message = described.message:sub(1, MAX_ERROR_BYTES) .. "… (cut)"
  end
  return described
end

local function reply(ok, value)
  continuation = nil
  local message = { frame = machine.frame, atStop = machine.at_stop }
  message.tapError, machine.tap_error = machine.tap_error and describe_error(machine.tap_error).message, nil
  if ok then message.value = value else message.error = describe_error(value) end
  local encoded, line = try(json.encode, message)
  if not encoded then return reply(false, "The result cannot be written as JSON: " .. tostring(line)) end
  io.stdout:write(MARKER, id, " ", line, "\n")
  io.stdout:flush()
end

local function dispatch(line)
  local request = json.decode(line)
  id = request.id
  local command = commands[request.command] or machine.fail("The bridge has no command " .. request.command)
  return command(request.params)
end

-- Answers requests until one needs the machine to run.
local function serve()
  while not continuation do
    local line = io.stdin:read("l")
    if line then
      local ok, result = try(dispatch, line)
      if ok and type(result) == "function" then continuation = result else reply(ok, result) end
    else
      -- The relay has gone, or wants MAME to exit. MAME writes its NVRAM only if it ends by itself.
      require("shutdown").avoid_crash()
      manager.machine:exit()
      continuation = function() end
    end
  end
end

local is_serving = false

emu.register_periodic(function()
  -- A command can make MAME call back, as video:frame_update() does, and that is not a frame.
  if machine.is_restarting or is_serving then return end
  local event = machine.on_callback()
  is_serving = true
  local ok, result = try(function()
    stops.before_serving(event)
    return continuation(event)
  end)
  if not ok or result ~= nil then reply(ok, result) end
  serve()
  is_serving = false
  stops.after_serving(event)
end)

-- MAME must call back before the first instruction. A debugger stops there by itself.
if not machine.has_debugger then emu.pause() end
