-- Installs the taps of capture_leaf_io. Each call of the function gives one vector: its input and its output.

local taps = require("taps")

local vectors = {}

-- Returns the variable's last address, and `place(address, size)`: the shift and mask of that part of it.
local function layout(space, first, width)
  local _, bits = taps.geometry(space)
  if width * 8 < bits then
    error(('This CPU addresses %d bits at a time, so "width" must be at least %d'):format(bits, bits // 8), 0)
  end
  local last = first + width * 8 // bits - 1
  return last, function(address, size)
    local shift = (space.endianness == "big" and last - (address + size - 1) or address - first) * bits
    return shift, ((1 << size * bits) - 1) << shift
  end
end

-- Returns {vectors, reads, writes}, which fills as the machine runs.
function vectors.capture(space, pc, sample, parameters)
  local first, inputs = parameters.varAddress, parameters.inputs
  local last, place = layout(space, first, parameters.width)
  local all_bits, pc_mask, span = (1 << parameters.width * 8) - 1, space.address_mask, taps.geometry(space)
  local fits_one_access = first // span == last // span

  local captured = { vectors = {}, reads = 0, writes = 0 }
  -- The call under way: its vector, the bits that it has written, and where it first read.
  local vector, written, first_read
  -- These detect a read-modify-write: the site of the last read, and the vector that the same instruction wrote.
  local last_read, modified

  local function begin_call()
    local input = inputs[#captured.vectors + 1]
    vector, written, first_read = input and { input = input, output = input }, 0, nil
  end
  local function end_call()
    table.insert(captured.vectors, vector)
    begin_call()
  end
  -- The PC and the address as one number, if the PC is inside the function.
  local function site(address)
    local at = pc.value & pc_mask
    return at >= parameters.pcLow and at <= parameters.pcHigh and at << 32 | address
  end

  taps.install(space, "read", first, last, function(address, _, size)
    local here = site(address)
    if not here then return end
    -- The function has started again, so its last call wrote only a part, as an increment with no carry does.
    if here == first_read and written ~= 0 then end_call() end
    last_read, modified = here, nil
    if not vector then return end
    first_read = first_read or here
    captured.reads = captured.reads + 1
    return vector.input >> place(address, size)
  end)

  taps.install(space, "write", first, last, function(address, value, size)
    local here = site(address)
    -- A 6502's INC writes the old value and then the new one. The second write corrects the first.
    local corrected = here == last_read and modified
    local target = here and (corrected or vector)
    if not target then return end
    captured.writes = captured.writes + 1
    local shift, mask = place(address, size)
    target.output = target.output & ~mask | value << shift
    target.regs, target.ccr = sample()
    if corrected then return end
    modified = here == last_read and vector
    written = written | mask
    -- A variable wider than the bus is written in parts.
    if fits_one_access or written == all_bits then end_call() end
  end)

  begin_call()
  return captured
end

return vectors
