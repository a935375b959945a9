-- A `pcall` for code that calls MAME. It returns `true` and one result, or `false` and the error.
--
-- Newer versions run callbacks as coroutines, where a C++ exception or a yield passes `pcall` and
-- abandons the whole callback. Below a C function nothing can yield, and `pcall` then catches both.
return function(action, ...)
  local arguments, ok, result, is_lua_error = table.pack(...), nil, nil, false
  local function note(problem)
    is_lua_error = true
    return problem
  end
  string.gsub(" ", " ", function() ok, result = xpcall(action, note, table.unpack(arguments, 1, arguments.n)) end)
  if ok or is_lua_error then return ok, result end
  return false, "MAME raised an exception at " .. tostring(result)
end
