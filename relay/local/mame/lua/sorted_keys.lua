-- Returns a table's keys in order. With `wanted`, it gives only the keys whose value passes that test.
return function(map, wanted)
  local keys = {}
  for key, value in pairs(map) do
    if not wanted or wanted(value) then keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys
end
