-- Breakpoints and watchpoints. Each prints a line when it hits, which is how a stop gets its reason.
--
-- Left alone, a watchpoint stops whatever runs next, which may be another CPU or the end of the frame.
-- So it goes on and sets temp1 instead, and a registerpoint stops its own CPU before the next instruction.
local console = require("live.debug_console")
local machine = require("live.machine")

local points = {}

local ACCESS = { read = "r", write = "w", access = "rw" }

local by_id, indices, last_id = {}, {}, 0
-- The value of temp1 that stops each CPU that has a registerpoint.
local signals, last_signal = {}, 0

local function signal_for(tag)
  if not signals[tag] then
    last_signal = last_signal + 1
    signals[tag] = last_signal
    console.run(tag, string.format("rpset {temp1==0x%X}", last_signal))
  end
  return signals[tag]
end

local function install(point)
  local cpu = console.cpu(point.device)
  if point.on == "pc" then
    return cpu.debug:bpset(point.address, point.expression, string.format('printf "romtab hit %d"', point.id))
  end
  -- The condition sees this CPU's registers, and the action does not.
  local action = string.format('printf "romtab hit %d %%X %%X %%X",temp0,wpaddr,wpdata;do temp1=0x%X;go',
    point.id, signal_for(point.device))
  return cpu.debug:wpset(machine.space(point.device, point.addressSpace), ACCESS[point.on], point.address,
    point.length, "temp0=curpc," .. point.expression, action)
end

function points.add(point)
  point.id, point.hits = last_id + 1, 0
  indices[point.id] = install(point)
  last_id, by_id[point.id] = point.id, point
  if not machine.at_stop then points.enable_watchpoints(false) end
  return point.id
end

function points.list()
  local list = {}
  for _, point in pairs(by_id) do list[#list + 1] = point end
  table.sort(list, function(a, b) return a.id < b.id end)
  return list
end

function points.remove(id)
  local point = by_id[id]
  local debug = console.cpu(point.device).debug
  if point.on == "pc" then debug:bpclear(indices[id]) else debug:wpclear(indices[id]) end
  by_id[id], indices[id] = nil, nil
end

-- A hard reset makes a new machine, which has none of the points.
function points.reinstall()
  signals = {}
  for id, point in pairs(by_id) do indices[id] = install(point) end
end

-- Watchpoints must be off while the bridge serves outside a stop, or MAME would take its accesses for the CPU's.
function points.enable_watchpoints(enabled)
  for id, point in pairs(by_id) do
    if point.on ~= "pc" then
      local debug = manager.machine.devices[point.device].debug
      if enabled then debug:wpenable(indices[id]) else debug:wpdisable(indices[id]) end
    end
  end
end

-- The hits that the console has printed since `mark`, the earliest first.
function points.collect(mark)
  local hits, counted = {}, {}
  for line in console.back_to(mark) do
    local id, pc, address, value = line:match("^romtab hit (%d+) ?(%x*) ?(%x*) ?(%x*)")
    local point = by_id[tonumber(id)]
    if point then
      if not counted[point] then point.hits, counted[point] = point.hits + 1, true end
      table.insert(hits, 1, { id = point.id, on = point.on, device = point.device, value = tonumber(value, 16),
        pc = tonumber(pc, 16) or point.address, address = tonumber(address, 16) })
    end
  end
  if next(signals) then console.run(nil, "do temp1=0") end
  return hits
end

return points
