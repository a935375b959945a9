-- MAME 0.251 has Lua 5.3 and later versions 5.4, so the scripts keep to 5.3.
std = "lua53"
read_globals = { "emu", "manager" }
-- The machine's parts have properties that scripts set.
globals = { "manager.machine" }
max_line_length = 120
