-- What the bridge's commands share: where the machine stands, and its parts by name.
local register = require("register")

local machine = {
  -- Frames since power-on. The screen's own number lags by one on some drivers.
  frame = 0,
  -- Whether the debugger has stopped it, in the middle of a frame.
  at_stop = false,
  -- A hard reset makes every part anew, so a part is kept only while this stays the same.
  resets = 0,
  -- Whether a frame has been drawn since power-on or the last load.
  is_drawn = false,
  -- What a caller's own tap has raised since the last reply.
  tap_error = nil,
  has_debugger = manager.machine.debugger ~= nil,
}

-- A hard reset stops the machine and builds another, and MAME calls back while that is half built.
local on_stop = emu.add_machine_stop_notifier or emu.register_stop
machine.stop_subscription = on_stop(function() machine.is_restarting = true end)

function machine.restarted()
  machine.resets, machine.is_restarting = machine.resets + 1, false
end

-- Says why MAME has called back: a "frame" has ended, the debugger came to a "stop", or there was an
-- emu.pause(). The bridge pauses by blocking, so that "pause" is lifted at once.
function machine.arrive()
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

-- The relay adds "did you mean" from the keys of `known`.
function machine.unknown(kind, name, known)
  local names = {}
  for key in pairs(known) do names[#names + 1] = key end
  table.sort(names)
  error({ kind = kind, name = name, known = names }, 0)
end

function machine.device(tag)
  local device = manager.machine.devices[tag]
  if device then return device end
  local processors = {}
  for other, candidate in pairs(manager.machine.devices) do
    if next(candidate.spaces) then processors[other] = true end
  end
  machine.unknown("device", tag, processors)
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
