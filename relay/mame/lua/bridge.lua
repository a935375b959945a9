-- Serves the relay's requests, one line of JSON each, from standard input.
--
-- The machine stands still for as long as this blocks on input, which costs no CPU. A command is
-- `function(params)` and returns its result, or else a job: a `function(event)` that is called each
-- time the machine comes back ("frame", "stop" or "pause", see live/machine.lua) until it returns one.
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

-- MAME and `print` write to standard output too.
local MARKER = "\1romtab"

local commands = {}
for _, module in ipairs(MODULES) do
  for name, command in pairs(require(module)) do commands[name] = command end
end

local function reply(ok, value)
  local message = { frame = machine.frame, atStop = machine.at_stop }
  if ok then
    message.value = value
  else
    message.error = type(value) == "table" and value or { message = tostring(value) }
  end
  local encoded, line = pcall(json.encode, message)
  if not encoded then return reply(false, "The result cannot be written as JSON: " .. tostring(line)) end
  io.stdout:write(MARKER, line, "\n")
  io.stdout:flush()
end

local function dispatch(line)
  local request = json.decode(line)
  local command = commands[request.command] or machine.fail("The bridge has no command " .. request.command)
  return command(request.params)
end

-- The first job answers the launch.
local job = function() return commands.describe() end

local function serve()
  while true do
    local line = io.stdin:read("l")
    if not line then
      -- The relay has gone. MAME writes its NVRAM only if it ends by itself.
      require("one-shot.ending").avoid_crash()
      manager.machine:exit()
      return function() end
    end
    local ok, result = pcall(dispatch, line)
    if ok and type(result) == "function" then return result end
    reply(ok, result)
  end
end

emu.register_periodic(function()
  if machine.is_restarting then return end
  local event = machine.arrive()
  stops.arrive(event)
  local ok, result = pcall(job, event)
  if not ok or result ~= nil then
    reply(ok, result)
    job = serve()
  end
  stops.leave(event)
end)

-- Either way the machine comes back before its first instruction.
if not machine.has_debugger then emu.pause() end
