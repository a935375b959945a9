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

-- MAME 0.251 drops the errors of a tap's callback without a word.
local function report_tap_errors()
  local methods = debug.getregistry().addr_space or {}
  for _, name in ipairs({ "install_read_tap", "install_write_tap" }) do
    local install = methods[name]
    methods[name] = install and function(space, first, last, label, callback)
      return install(space, first, last, label, type(callback) == "function" and reporting(callback) or callback)
    end
  end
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
