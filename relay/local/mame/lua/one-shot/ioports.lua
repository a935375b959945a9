-- Lists the machine's inputs.

local job = require("one-shot.job")
local lookup = require("one-shot.lookup")

job.run(function()
  local fields = {}
  job.log("# mame_mcp ioport list")
  for index, input in ipairs(lookup.inputs()) do
    job.log("PORT\t%s\tFIELD\t%s", input.port, input.name)
    fields[index] = { port = input.port, field = input.name }
  end
  return {
    advance = function() return true end,
    finish = function() return { fields = fields } end,
  }
end)
