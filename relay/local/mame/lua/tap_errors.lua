-- MAME drops the errors of a tap's callback without a word. This passes on those of a caller's own taps.

local function reporting(callback, report)
  local has_failed = false
  return function(...)
    local ok, result = pcall(callback, ...)
    if ok then return result end
    if not has_failed then report(tostring(result)) end
    has_failed = true
  end
end

local function any_space()
  for _, device in pairs(manager.machine.devices) do
    local _, space = next(device.spaces)
    if space then return space end
  end
end

-- Calls `report(message)` at the first error of each tap that is installed from now on. It wraps the lookup
-- of the two methods, because assigning to one frees the original in newer versions, and a call to that crashes.
return function(report)
  local sample = any_space()
  if not sample then return end
  local wrapped = {}
  for _, name in ipairs({ "install_read_tap", "install_write_tap" }) do
    local install = sample[name]
    wrapped[name] = function(space, first, last, label, callback)
      if type(callback) == "function" then callback = reporting(callback, report) end
      return install(space, first, last, label, callback)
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
