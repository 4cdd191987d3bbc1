-- Carries out the folder's script.txt with the exported player, and writes log.txt.
-- `app/tests/program/engines/conformance` says what both hold.

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

local Mesh = require("flipwire_mesh")

local BLENDS = { alpha = 0, add = 1, multiply = 2, screen = 3 }
local TOGGLES = { ["true"] = true, ["false"] = false }

local player
local lines = {}
local heard = {}
local sets = 0

local function append(list, ...)
  for _, item in ipairs({ ... }) do table.insert(list, item) end
end

local actions = {}

function actions.open(file)
  player = Mesh.load(file):player()
  assert((player.vertices == nil) == (os.getenv("NO_FFI") ~= nil), "the player should use FFI just where it is there")
  function player.on_marker(name) append(heard, name) end
  function player.on_state(node, state) append(heard, node .. "=" .. state) end
end

function actions.play(clip) player:play(clip) end
function actions.fire(name) player:fire(name) end
function actions.update(seconds) player:update(tonumber(seconds)) end

---Several numbers go in a table and as arguments by turns.
function actions.set(name, ...)
  local values = { ... }
  for index, text in ipairs(values) do values[index] = tonumber(text) or TOGGLES[text] end
  sets = sets + 1
  if #values > 1 and sets % 2 == 0 then player:set(name, values) else player:set(name, unpack(values)) end
end

---It reads what LÖVE has been handed, so that the way there is checked too.
local function append_quad(numbers, quad, blend)
  local vertices = {}
  for corner = 1, 4 do vertices[corner] = { player.mesh:getVertex(4 * quad + corner) } end
  append(numbers, BLENDS[blend])
  for channel = 5, 8 do append(numbers, math.floor(255 * vertices[1][channel] + 0.5)) end
  for _, vertex in ipairs(vertices) do append(numbers, vertex[1], vertex[2]) end
  for _, vertex in ipairs(vertices) do append(numbers, vertex[3], vertex[4]) end
end

function actions.report(...)
  local states = {}
  local anchors = {}
  local quads = {}
  for _, machine in ipairs({ ... }) do append(states, player:state(machine)) end
  for _, name in ipairs({ "tip", "tip#2", "tip#3" }) do append(anchors, player:anchor(name)) end
  player:draw()
  for index = 1, player:pose() do
    local batch = player.batches[index]
    for quad = batch.first, batch.first + batch.count - 1 do append_quad(quads, quad, batch.blend) end
  end
  local fields = {}
  for index, items in ipairs({ states, heard, anchors, quads }) do fields[index] = table.concat(items, " ") end
  append(lines, table.concat(fields, "\t"))
  heard = {}
end

function love.run()
  for line in love.filesystem.lines("script.txt") do
    local words = {}
    for word in line:gmatch("[^\t]+") do append(words, word) end
    actions[words[1]](unpack(words, 2))
  end
  local log = assert(io.open(love.filesystem.getSource() .. "/log.txt", "wb"))
  log:write(table.concat(lines, "\n"))
  log:close()
  return function() return 0 end
end
