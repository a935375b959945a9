local shutdown = {}

local kept = {}

function shutdown.on_stop(hook)
  -- Later versions drop the hook when its subscription is collected.
  kept[#kept + 1] = (emu.add_machine_stop_notifier or emu.register_stop)(hook)
end

-- MAME 0.251 often crashes after it has closed Lua, when a script was given on the command line.
-- A finalizer runs as Lua closes: after every stop hook, and after NVRAM and media are written.
-- Leaving the process there loses nothing.
function shutdown.avoid_crash()
  shutdown.on_stop(function()
    -- A hard reset and a fatal error stop the machine too, and the latter has its own exit code.
    if not manager.machine.exit_pending then return end
    kept[#kept + 1] = setmetatable({}, { __gc = function() os.exit(0) end })
  end)
end

return shutdown
