-- A crowd of the example character: love FOLDER COUNT. It prints three numbers for a frame: the median milliseconds to
-- set, update and pose, the same with drawing, and the bytes that are allocated. Those include the compiler's own,
-- unless NO_JIT or NO_FFI is set.

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

local FRAME_SECONDS = 1 / 60
-- Each stage ends at whichever comes first.
local STAGE_FRAMES = 600
local STAGE_SECONDS = 1.5
---So small that filling pixels hardly counts.
local SCALE = 0.02

local rangers = {}
local frame = 0

---Each has a phase and a pace of its own, so that some walk, run, jump and wave in any frame.
local function steer(ranger, index)
  local beat = frame + 37 * index
  ranger:set("speed", math.max(-1, math.min(1.5 * math.sin(beat * (0.02 + 0.001 * (index % 11))), 1)))
  ranger:set("run", beat % 190 < 80)
  if beat % 170 == 0 then ranger:fire("jump") end
  if beat % 290 == 0 then ranger:fire("wave") end
  ranger:update(FRAME_SECONDS)
end

local function pose(ranger) ranger:pose() end
local function draw(ranger, index) ranger:draw(10 + index % 60 * 12, 20 + index % 47 * 12, 0, SCALE) end

local function pose_and_hold(ranger)
  ranger:pose()
  assert(ranger:anchor("hand"))
end

local function play_frame(show)
  frame = frame + 1
  for index = 1, #rangers do
    steer(rangers[index], index)
    show(rangers[index], index)
  end
end

---Returns what `measure` gives for each frame of a stage.
local function stage(measure, show)
  local results = {}
  local deadline = love.timer.getTime() + STAGE_SECONDS
  repeat
    local result = measure(show)
    table.insert(results, result)
  until #results == STAGE_FRAMES or love.timer.getTime() > deadline
  return results
end

local function milliseconds(show)
  local start = love.timer.getTime()
  play_frame(show)
  local seconds = love.timer.getTime() - start
  if show == draw then love.graphics.present() end
  return 1000 * seconds
end

local function bytes(show)
  local start = collectgarbage("count")
  play_frame(show)
  return 1024 * (collectgarbage("count") - start)
end

local function median(numbers)
  table.sort(numbers)
  return numbers[math.ceil(#numbers / 2)]
end

local function mean(numbers)
  local sum = 0
  for _, number in ipairs(numbers) do sum = sum + number end
  return sum / #numbers
end

function love.run()
  local mesh = require("flipwire_mesh").load("ranger.flipmesh")
  for index = 1, tonumber(arg[2]) do
    rangers[index] = mesh:player("character")
    rangers[index].on_marker = function() end
    rangers[index].on_state = function() end
  end
  -- A collection would hide an allocation, and shrink the stack that warming up has grown.
  collectgarbage()
  collectgarbage("stop")
  stage(milliseconds, pose_and_hold)
  local posing = median(stage(milliseconds, pose))
  local drawing = median(stage(milliseconds, draw))
  print(("%.3f %.3f %g"):format(posing, drawing, mean(stage(bytes, pose_and_hold))))
  return function() return 0 end
end
