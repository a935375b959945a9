-- Taps on any range of addresses, whatever the width and byte order of the bus.
--
-- MAME taps whole bus words, and reports a word's address, its data and a mask of the lanes in
-- use. This widens the range to words, and narrows each access back to the bytes inside it.
-- Where an address names more or less than a byte, as on some DSPs, read "byte" as that unit.

local taps = {}

-- A tap that nothing refers to stops at the next garbage collection.
local installed = {}
local first_error
local muted = false

-- Returns how many addresses a bus word spans, and how many bits each address holds.
function taps.geometry(space)
  local span = math.max(1, (space.data_width // 8) << space.shift)
  return span, space.data_width // span
end

-- Gives, for the lanes `from` to `to` of a word and an access's mask, the first lane in use,
-- the number in use, and the shift and mask that extract them. It gives nil if none is in use.
local function lane_finder(space)
  local span, bits = taps.geometry(space)
  local is_big = space.endianness == "big"
  local function shift_of(lane)
    return (is_big and span - 1 - lane or lane) * bits
  end
  return function(from, to, mask)
    local low, high
    for lane = from, to do
      if (mask >> shift_of(lane)) & ((1 << bits) - 1) ~= 0 then low, high = low or lane, lane end
    end
    if not low then return nil end
    local size = high - low + 1
    return low, size, shift_of(is_big and high or low), (1 << size * bits) - 1
  end
end

-- MAME 0.251 hands over a 64-bit number whose top bit is set as a float, rounded to 53 bits. That is
-- exact for a mask and for a write of up to 32 bits. A whole 64-bit write can be off by up to 1024.
local function from_float(number)
  return number >= 2.0 ^ 64 and -1 or math.tointeger(number - 2.0 ^ 64)
end

-- A read can be made exact, by reading the halves that it uses once more.
local function read_again(space, word, mask)
  local data, half = 0, taps.geometry(space) // 2
  for shift = 0, 32, 32 do
    local is_first = (shift == 32) == (space.endianness == "big")
    if (mask >> shift) & 0xFFFFFFFF ~= 0 then
      data = data | space:read_u32(is_first and word or word + half) << shift
    end
  end
  return data
end

-- For such a number MAME 0.289 raises an error before it reaches the callback, which would end the run.
local function passes_wide_numbers()
  if not emu.bitmap_ind64 then return true end
  local bitmap = emu.bitmap_ind64(emu.palette(1), 1, 1)
  bitmap:plot(0, 0, -1)
  return (pcall(bitmap.pix, bitmap, 0, 0))
end

-- Calls `callback(address, value, size)` for each "read" or "write" that touches `first` to `last`.
-- The three describe the part of the access inside the range; `value` is in the bus's byte order.
-- A number that the callback returns replaces that part. Its own accesses fire no tap, and its
-- errors, which MAME would drop, are kept for `take_error`. Returns a handle with `remove()`.
--
-- Call this from the main thread or a coroutine that lives on: MAME keeps the calling thread.
function taps.install(space, access, first, last, callback)
  if first < 0 or last < first or last > space.address_mask then
    local problem = "0x%X-0x%X is outside the %s space, which ends at 0x%X"
    error(problem:format(first, last, space.name, space.address_mask), 0)
  end
  if space.data_width == 64 and not passes_wide_numbers() then
    error("This version of MAME cannot pass a 64-bit bus's accesses to Lua. Use a watchpoint of mame_debug, "
      .. "or MAME 0.276", 0)
  end
  local top = taps.geometry(space) - 1
  local find_lanes, is_wide = lane_finder(space), space.data_width == 64

  local function on_access(word, data, mask)
    if muted then return end
    word = word & ~top
    if is_wide and math.type(mask) == "float" then mask = from_float(mask) end
    local lane, size, shift, ones = find_lanes(math.max(first - word, 0), math.min(last - word, top), mask)
    if not lane then return end
    muted = true
    if is_wide and math.type(data) == "float" then
      data = access == "read" and read_again(space, word, mask) or from_float(data)
    end
    local ok, result = pcall(callback, word + lane, (data >> shift) & ones, size)
    muted = false
    if not ok then
      first_error = first_error or tostring(result)
    elseif math.type(result) == "integer" then
      return data & ~(ones << shift) | (result & ones) << shift
    end
  end

  local install = access == "read" and space.install_read_tap or space.install_write_tap
  local tap = install(space, first & ~top, last | top, "romtab", on_access)
  local handle = {}
  installed[handle] = tap
  -- This must not be called from inside the tap's own callback.
  function handle.remove()
    if installed[handle] then tap:remove() end
    installed[handle] = nil
  end
  return handle
end

function taps.remove_all()
  for handle in pairs(installed) do handle.remove() end
end

-- The first error that a callback has raised since the last call, if any.
function taps.take_error()
  local message = first_error
  first_error = nil
  return message
end

-- Calls `action(...)` with every tap off, so that a script's own accesses do not count.
function taps.quietly(action, ...)
  local was_muted = muted
  muted = true
  local results = table.pack(pcall(action, ...))
  muted = was_muted
  if not results[1] then error(results[2], 0) end
  return table.unpack(results, 2, results.n)
end

return taps
