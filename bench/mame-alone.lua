-- Prints MAME's unthrottled speed, in emulated seconds a second. No Lua runs while it is timed.
local WARM_UP_SECONDS = 1.5
local emulated = tonumber(os.getenv("EMULATED_SECONDS"))

local function clock()
  return emu.osd_ticks() / emu.osd_ticks_per_second()
end

local timing = coroutine.create(function()
  -- MAME is slower at first, which would flatter a live one that has been up for a while.
  local started = clock()
  while clock() - started < WARM_UP_SECONDS do emu.wait(1) end

  started = clock()
  emu.wait(emulated)
  print("speed " .. emulated / (clock() - started))
  os.exit(0)
end)
-- Kept from garbage collection while it waits.
package.loaded.timing = timing
assert(coroutine.resume(timing))
