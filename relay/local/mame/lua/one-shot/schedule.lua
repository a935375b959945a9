-- Sets inputs at given frames: those of `injectPreset`, then those of `inputSchedule`.

local job = require("one-shot.job")
local lookup = require("one-shot.lookup")
local switch_kind = require("fields").switch_kind

local schedule = {}

-- Each row has a frame, an input, a value and the text for the log.
local COIN_START = {
  { 240, "coin", 1, "COIN1 down" },
  { 260, "coin", 0, "COIN1 up" },
  { 320, "coin", 1, "COIN1 down 2" },
  { 340, "coin", 0 },
  { 460, "start", 1, "START1 down" },
  { 490, "start", 0, "START1 up" },
}

local function containing(inputs, text)
  for _, input in ipairs(inputs) do
    if input.name:find(text, 1, true) and not switch_kind(input.field) then return input.field end
  end
end

local function named(inputs, name)
  local names = {}
  for index, input in ipairs(inputs) do
    if input.name == name then return input.field end
    names[index] = input.name
  end
  lookup.unknown("input", name, names)
end

-- Returns `apply(frame)`, and `restore()`, which keeps DIP switches from reaching the next run through cfg/.
function schedule.new(parameters)
  local inputs = lookup.inputs()
  local changes, settings = {}, {}
  local function add(frame, field, value, log_text)
    changes[frame] = changes[frame] or {}
    table.insert(changes[frame], { field = field, value = value, log_text = log_text })
    if switch_kind(field) then settings[field] = field.user_value end
  end

  if parameters.injectPreset == "coin_start" then
    local fields = {
      coin = containing(inputs, "Coin 1"),
      start = containing(inputs, "1 Player Start") or containing(inputs, "P1 Start"),
    }
    job.log("# inject enabled: coin=%s start=%s", fields.coin ~= nil, fields.start ~= nil)
    for _, step in ipairs(COIN_START) do
      if fields[step[2]] then add(step[1], fields[step[2]], step[3], step[4]) end
    end
  end
  for _, step in ipairs(parameters.inputSchedule) do
    local log_text = ("%s = %d at frame %d"):format(step.field, step.value, step.frame)
    add(step.frame, named(inputs, step.field), step.value, log_text)
  end

  local function apply(frame)
    for _, change in ipairs(changes[frame] or {}) do
      if switch_kind(change.field) then
        change.field.user_value = change.value
      else
        change.field:set_value(change.value)
      end
      if change.log_text then job.log("# inject: %s", change.log_text) end
    end
  end
  local function restore()
    for field, value in pairs(settings) do field.user_value = value end
  end
  return { apply = apply, restore = restore }
end

return schedule
