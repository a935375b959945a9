-- Counts a CPU's reads and writes in some ranges, merged on direction, PC, address and range name.

local job = require("one-shot.job")
local json = require("json")
local lookup = require("one-shot.lookup")
local schedule = require("one-shot.schedule")
local taps = require("taps")

local ACCESS_LINE = "%s   %06X   %06X   %s %5d   $%02X"
local NAME_WIDTH = 16

local function watch_ranges(space, pc, ranges)
  local accesses, by_name = {}, {}
  for _, range in ipairs(ranges) do
    by_name[range.name] = by_name[range.name] or { R = {}, W = {} }
    for direction, access in pairs({ R = "read", W = "write" }) do
      local seen = by_name[range.name][direction]
      taps.install(space, access, range.start, range["end"], function(address, value)
        local at = pc.value
        local key = at << 32 | address
        local entry = seen[key]
        if not entry then
          entry = { direction = direction, pc = at, address = address, name = range.name, count = 0 }
          seen[key], accesses[#accesses + 1] = entry, entry
        end
        entry.count, entry.last = entry.count + 1, value & 0xFF
      end)
    end
  end
  return accesses
end

local function is_in_a_range(address, ranges)
  for _, range in ipairs(ranges) do
    if address >= range.start and address <= range["end"] then return true end
  end
  return false
end

-- Each tracked address has a tap of its own, so that it sees only its byte and counts once where ranges overlap.
local function track_reads(space, tracked, ranges)
  local tallies = {}
  for index, track in ipairs(tracked) do
    local tally = {}
    tallies[index] = tally
    if is_in_a_range(track.address, ranges) then
      taps.install(space, "read", track.address, track.address, function(_, value)
        tally[value & 0xFF] = (tally[value & 0xFF] or 0) + 1
      end)
    end
  end
  return tallies
end

local function log_accesses(accesses)
  for _, entry in ipairs(accesses) do
    local name = entry.name .. (" "):rep(NAME_WIDTH - utf8.len(entry.name))
    job.log(ACCESS_LINE, entry.direction, entry.pc, entry.address, name, entry.count, entry.last)
  end
end

local function summarise(accesses, tracked, tallies)
  local values = {}
  job.log("\n# MAME_MCP_SUMMARY_BEGIN\n# unique_accesses %d", #accesses)
  for index, track in ipairs(tracked) do
    job.log("# track %s $%06X", track.name, track.address)
    values[index] = json.object()
    for value = 0, 0xFF do
      local count = tallies[index][value]
      if count then job.log("#   $%02X read %d times", value, count) end
      values[index][("%02X"):format(value)] = count
    end
  end
  job.log("# MAME_MCP_SUMMARY_END")
  return { uniqueAccesses = #accesses, values = values }
end

job.run(function(parameters)
  local _, space, pc = lookup.processor(parameters.device, parameters.addressSpace)
  job.log("# mame_mcp memory access trace\n# frames %d", parameters.frames)
  for _, range in ipairs(parameters.ranges) do
    job.log("# range %s $%06X-$%06X", range.name, range.start, range["end"])
  end
  local inputs = schedule.new(parameters)
  local accesses = watch_ranges(space, pc, parameters.ranges)
  local tallies = track_reads(space, parameters.trackReads, parameters.ranges)
  return {
    advance = inputs.apply,
    finish = function()
      inputs.restore()
      log_accesses(accesses)
      return summarise(accesses, parameters.trackReads, tallies)
    end,
  }
end)
