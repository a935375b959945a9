-- Runs a job, which is one built-in script. `<name>.lua` reads its parameters from `<name>.json`, and
-- leaves `<name>.report.json` for the relay:
--
--   frames         how many have run
--   finished       true if the script ran to its end
--   result         what the script's `finish` returned
--   refused        a message, or {kind, name, choices}: the parameters do not suit this machine
--   error          raised while the machine ran
--   secondsNeeded  -seconds_to_run would end the run too soon

local json = require("json")
local shutdown = require("shutdown")
local taps = require("taps")
local try = require("try")

local job = {}

local MARGIN_SECONDS = 5

local stem, log_file, is_over
local report = { frames = 0 }

local function open(path, mode)
  local file, problem = io.open(path, mode)
  return file or error("Cannot open " .. problem, 0)
end

function job.parameters()
  stem = manager.machine.options.entries.autoboot_script:value():gsub("%.lua$", "")
  local file = open(stem .. ".json", "rb")
  local text = file:read("a")
  file:close()
  return json.decode(text)
end

local function save_report()
  local file = open(stem .. ".report.json", "wb")
  file:write(json.encode(report))
  file:close()
end

function job.log(format, ...)
  assert(log_file:write(format:format(...), "\n"))
end

local function seconds_needed(frames)
  local limit = manager.machine.options.entries.seconds_to_run:value()
  local screen = manager.machine.screens:at(1)
  local seconds = frames / (screen and screen.refresh or 60)
  if limit > 0 and seconds + 1 > limit then return math.ceil(seconds) + MARGIN_SECONDS end
end

local function finish(hooks)
  if is_over then return end
  is_over = true
  taps.remove_all()
  if hooks then
    local ok, result = try(hooks.finish, report.frames)
    local flushed, problem = log_file:close()
    report.result = ok and result or nil
    report.error = report.error or (not ok and tostring(result)) or (not flushed and problem) or nil
  end
  save_report()
  manager.machine:exit()
end

-- `start(parameters)` sets the job up and returns its hooks:
--   advance(frames)   called at the start and after each frame; true ends the run early
--   finish(frames)    ends the log and returns the result, however the run has ended
function job.run(start)
  -- MAME runs the script again after each reset, such as a watchdog's.
  if stem then return end
  local parameters = job.parameters()
  shutdown.avoid_crash()
  report.secondsNeeded = seconds_needed(parameters.frames)
  if report.secondsNeeded then return finish() end

  local started, hooks = try(function()
    log_file = open(parameters.logPath, "wb")
    return start(parameters)
  end)
  if not started then
    report.refused = hooks
    return finish()
  end
  save_report()

  local function advance()
    local ok, is_done = try(hooks.advance, report.frames)
    report.error = not ok and tostring(is_done) or taps.take_error()
    report.finished = not report.error and (is_done or report.frames >= parameters.frames)
    if report.error or report.finished then finish(hooks) end
  end
  shutdown.on_stop(function() finish(hooks) end)
  emu.register_periodic(function()
    if is_over then return end
    report.frames = report.frames + 1
    advance()
  end)
  advance()
end

return job
