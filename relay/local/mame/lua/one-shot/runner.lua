-- Runs a caller's script as MAME would, but with a clean exit and with no error passed over.

local job = require("one-shot.job")
local on_tap_errors = require("tap_errors")
local shutdown = require("shutdown")

-- MAME's own code for a script that fails.
local EXIT_SCRIPT_FAILED = 3

local function report_error(message)
  io.stderr:write("[LUA ERROR] ", tostring(message), "\n")
end

-- After a reset MAME runs this file again, and so the caller's script too.
if not package.loaded["one-shot.runner"] then
  package.loaded["one-shot.runner"] = true
  shutdown.avoid_crash()
  on_tap_errors(report_error)
end

local script, problem = loadfile(job.parameters().scriptPath, "t", _ENV)
local ok = script ~= nil
if script then ok, problem = pcall(script) end
if not ok then
  report_error(problem)
  os.exit(EXIT_SCRIPT_FAILED)
end
