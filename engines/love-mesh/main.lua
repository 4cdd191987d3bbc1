-- Carries out the folder's script.txt with the mesh player, starting from the manual's game.

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

local heard, lines, jump, player = {}, {}, {}, nil
_G.play_sound = function(name)
  table.insert(heard, name)
  if name ~= jump.marker then return end
  if jump.clip then player:play(jump.clip) else player.paused = true end
end
player = require("game")
local Mesh, draw = require("flipwire_mesh"), love.draw

local function save(name, content)
  local file = assert(io.open(love.filesystem.getSource() .. "/" .. name, "wb"))
  file:write(content)
  file:close()
end

local actions = {}

function actions.open(file)
  player = Mesh.load(file):player()
  player.on_marker, draw = _G.play_sound, function() player:draw() end
end

function actions.refuse(file) table.insert(lines, select(2, pcall(Mesh.load, file))) end
function actions.replace(slot, file) player:replace(slot, file and love.graphics.newImage(file)) end
function actions.jump(marker, clip) jump = { marker = marker, clip = clip } end
function actions.play(clip) player:play(clip) end
function actions.queue(clip) player:queue(clip) end
function actions.update(seconds) player:update(tonumber(seconds)) end
function actions.seek(seconds) player:seek(tonumber(seconds)) end
function actions.progress(share) player:set_progress(tonumber(share)) end
function actions.speed(speed) player.speed = tonumber(speed) end
function actions.loop(is_on) player.loop = is_on == "true" end
function actions.paused(is_on) player.paused = is_on == "true" end

local function corner(index)
  if os.getenv("NO_FFI") then return player:vertex(index) end
  return player.vertices[index].position[0], player.vertices[index].position[1]
end

function actions.report()
  local last = player.batches[player:pose()]
  local corners = {}
  for index = 0, last and 4 * (last.first + last.count) - 1 or -1 do
    local x, y = corner(index)
    table.insert(corners, x .. " " .. y)
  end
  local anchor, finished = table.concat({ player:anchor("tip") }, " "), tostring(player.finished)
  local fields = { player.clip.name, player.time, finished, anchor, table.concat(corners, " "), unpack(heard) }
  table.insert(lines, table.concat(fields, "\t"))
  heard = {}
end

function actions.shot(name)
  local canvas = love.graphics.newCanvas(600, 420)
  canvas:renderTo(draw)
  save(name, canvas:newImageData():encode("png"):getString())
end

function love.run()
  for line in love.filesystem.lines("script.txt") do
    local words = {}
    for word in line:gmatch("[^\t]+") do table.insert(words, word) end
    actions[words[1]](words[2], words[3])
  end
  save("log.txt", table.concat(lines, "\n"))
  return function() return 0 end
end
