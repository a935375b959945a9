-- Runs a caller's script as MAME would, but with a clean exit and with no error passed over.

local ending = require("one-shot.ending")
local job = require("one-shot.job")

-- MAME's own code for a script that fails.
local EXIT_SCRIPT_FAILED = 3

local function complain(message)
  io.stderr:write("[LUA ERROR] ", tostring(message), "\n")
end

local function reporting(callback)
  local has_failed = false
  return function(...)
    local ok, result = pcall(callback, ...)
    if ok then return result end
    if not has_failed then complain(result) end
    has_failed = true
  end
end

local function any_space()
  for _, device in pairs(manager.machine.devices) do
    local _, space = next(device.spaces)
    if space then return space end
  end
end

-- MAME drops the errors of a tap's callback without a word. This wraps the lookup of the two methods,
-- because assigning to one frees the original in newer versions, and a call to that crashes.
local function report_tap_errors()
  local sample = any_space()
  if not sample then return end
  local wrapped = {}
  for _, name in ipairs({ "install_read_tap", "install_write_tap" }) do
    local install = sample[name]
    wrapped[name] = function(space, first, last, label, callback)
      return install(space, first, last, label, type(callback) == "function" and reporting(callback) or callback)
    end
  end
  local metatable = debug.getmetatable(sample)
  local index = rawget(metatable, "__index")
  rawset(metatable, "__index", function(space, name)
    if wrapped[name] then return wrapped[name] end
    if type(index) == "table" then return index[name] end
    return index(space, name)
  end)
end

-- After a reset MAME runs this file again, and so the caller's script too.
if not package.loaded["one-shot.runner"] then
  package.loaded["one-shot.runner"] = true
  ending.avoid_crash()
  report_tap_errors()
end

local script, problem = loadfile(job.parameters().scriptPath, "t", _ENV)
local ok = script ~= nil
if script then ok, problem = pcall(script) end
if not ok then
  complain(problem)
  os.exit(EXIT_SCRIPT_FAILED)
end
