-- What the bridge's commands share: where the machine stands, and its parts by name.
local register = require("register")
local shutdown = require("shutdown")
local sorted_keys = require("sorted_keys")

local machine = {
  -- Frames since power-on. The screen's own number lags by one on some drivers.
  frame = 0,
  -- Whether the debugger has stopped it, in the middle of a frame.
  at_stop = false,
  -- Counts resets. A hard reset replaces every part, so a cached part is valid only while this stays the same.
  resets = 0,
  -- Whether a frame has been drawn since power-on or the last load.
  is_drawn = false,
  -- The error that a caller's own tap has raised since the last reply.
  tap_error = nil,
  has_debugger = manager.machine.debugger ~= nil,
}

-- A hard reset stops the machine and builds another, and MAME calls back while that is half built.
shutdown.on_stop(function() machine.is_restarting = true end)

function machine.restarted()
  machine.resets, machine.is_restarting = machine.resets + 1, false
end

-- Says why MAME has called back: a "frame" has ended, the debugger came to a "stop", or there was an
-- emu.pause(). The bridge pauses by blocking, so that "pause" is lifted at once.
function machine.on_callback()
  machine.at_stop = machine.has_debugger and manager.machine.debugger.execution_state == "stop"
  if machine.at_stop then return "stop" end
  if manager.machine.paused then
    emu.unpause()
    return "pause"
  end
  machine.frame, machine.is_drawn = machine.frame + 1, true
  return "frame"
end

local ticks, ticks_per_second = os.clock, 1
if emu.osd_ticks then ticks, ticks_per_second = emu.osd_ticks, emu.osd_ticks_per_second() end

-- Wall-clock seconds.
function machine.clock()
  return ticks() / ticks_per_second
end

function machine.fail(message)
  error({ message = message }, 0)
end

-- The relay adds "did you mean" from the keys of `known`, or from those whose value passes `wanted`.
function machine.unknown(kind, name, known, wanted)
  error({ kind = kind, name = name, known = sorted_keys(known, wanted) }, 0)
end

function machine.device(tag)
  local devices = manager.machine.devices
  return devices[tag] or machine.unknown("device", tag, devices, function(device) return next(device.spaces) end)
end

function machine.space(tag, name)
  local spaces = machine.device(tag).spaces
  return spaces[name] or machine.unknown("address space of " .. tag, name, spaces)
end

-- The state entries of a device by name. Keep the table: looking an entry up costs more than reading it.
function machine.registers(tag)
  local entries = {}
  for name, entry in pairs(machine.device(tag).state or {}) do entries[name] = entry end
  if not next(entries) then machine.fail(tag .. ' has no registers. Name a CPU, such as ":maincpu".') end
  return entries
end

function machine.pc(entries)
  return entries.PC or entries.CURPC or machine.unknown("register", "PC", entries)
end

function machine.values(entries)
  local values = {}
  for name, entry in pairs(entries) do values[name] = register(entry) end
  return values
end

function machine.screen()
  return manager.machine.screens:at(1)
end

return machine
