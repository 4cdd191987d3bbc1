-- Plays the manual's game by the folder's script.txt. Its inputs come from xdotool, through the window system.

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

local FRAME_SECONDS = 1 / 60
local PATIENCE_SECONDS = 30

local heard = {}
_G.play_sound = function(name) table.insert(heard, name) end
require("game")

local function save(name, content)
  local file = assert(io.open(love.filesystem.getSource() .. "/" .. name, "wb"))
  file:write(content)
  file:close()
end

---Returns once the input has arrived. Its event then waits in LÖVE's queue for the next frame.
local function send(command, has_arrived)
  local status = os.execute("xdotool " .. command)
  assert(status == 0 or status == true, "xdotool cannot " .. command)
  local deadline = love.timer.getTime() + PATIENCE_SECONDS
  love.event.pump()
  while not has_arrived() do
    assert(love.timer.getTime() < deadline, command .. " never arrived")
    love.timer.sleep(0.001)
    love.event.pump()
  end
end

local run_frame
local actions = {}

function actions.move(x, y)
  local left, top = love.window.getPosition()
  send(("mousemove %d %d"):format(left + x, top + y), function()
    return love.mouse.getX() == tonumber(x) and love.mouse.getY() == tonumber(y)
  end)
end

function actions.press() send("mousedown 1", function() return love.mouse.isDown(1) end) end
function actions.release() send("mouseup 1", function() return not love.mouse.isDown(1) end) end
function actions.keydown(key) send("keydown " .. key, function() return love.keyboard.isDown(key:lower()) end) end
function actions.keyup(key) send("keyup " .. key, function() return not love.keyboard.isDown(key:lower()) end) end

function actions.frames(count)
  for _ = 1, tonumber(count) do assert(not run_frame(), "the game has quit") end
end

---It draws the window again, as a shot can only be asked for before that is shown.
function actions.shot(name)
  love.graphics.clear(love.graphics.getBackgroundColor())
  love.draw()
  love.graphics.captureScreenshot(function(image) save(name, image:encode("png"):getString()) end)
  love.graphics.present()
end

local own_run = love.run

function love.run()
  function love.timer.step() return FRAME_SECONDS end
  run_frame = own_run()
  for line in love.filesystem.lines("script.txt") do
    local words = {}
    for word in line:gmatch("[^\t]+") do table.insert(words, word) end
    actions[words[1]](unpack(words, 2))
  end
  save("log.txt", table.concat(heard, "\n"))
  return function() return 0 end
end
