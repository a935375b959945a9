local machine = require("live.machine")

-- Returns a continuation that runs `frames` frames, but for `ms` at most, as no request can be read meanwhile.
-- `is_done` is asked after each frame, and `finish` can add to the result.
return function(params, is_done, finish)
  local ran, deadline = 0, machine.clock() + params.ms / 1000
  return function(event)
    local result
    if event == "frame" then
      ran = ran + 1
      if (is_done and is_done()) or ran >= params.frames or machine.clock() >= deadline then
        result = { ran = ran }
      end
    else
      result = { ran = ran, stopped = event == "stop" and "debugger" or "pause" }
    end
    if result and finish then finish(result) end
    return result
  end
end
