-- Disassembly, which MAME gives only as a file.
local console = require("live.debug_console")
local machine = require("live.machine")

local listing = {}

local MAX_INSTRUCTION_LENGTH = 16

local function dump(params, address, length, with_bytes)
  -- Between quotes only another quote means anything to the console, and it cannot be escaped.
  local path = params.path:find('["%c]') and os.tmpname() or params.path
  local printed = console.run(params.device,
    string.format('dasm "%s",0x%X,0x%X,%d', path, address, length, with_bytes and 1 or 0))
  local file = io.open(path)
  local text = file and file:read("a") or ""
  if file then file:close() end
  os.remove(path)
  if text == "" then machine.fail("MAME could not disassemble: " .. table.concat(printed, " ")) end
  return text:gmatch("(%x+): ([^\r\n]-)%s*\n")
end

local function mask_of(params)
  return machine.space(params.device, "program").address_mask
end

-- A mnemonic can look like hex, so the bytes are found by comparing listings made with and without them.
function listing.lines(params)
  local length = math.min(params.count * MAX_INSTRUCTION_LENGTH, mask_of(params) - params.address + 1)
  local plain, lines = dump(params, params.address, length, false), {}
  for address, full in dump(params, params.address, length, true) do
    local _, text = plain()
    lines[#lines + 1] = { address = tonumber(address, 16), text = text, bytes = full:sub(1, #full - #text) }
    if #lines == params.count then break end
  end
  return lines
end

-- The instruction at each of `addresses`.
function listing.texts(params)
  local known, texts, mask = {}, {}, mask_of(params)
  for index, address in ipairs(params.addresses) do
    known[address] = known[address] or select(2, dump(params, address & mask, 1, false)())
    texts[index] = known[address]
  end
  return texts
end

return listing
