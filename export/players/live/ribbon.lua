-- The operation that bends a picture along a path.
local core = require("flipwire_mesh").core
local matrix = require("live.matrix")
local operation = require("live.operation")
local Placement = require("live.painter").Placement

local floor = math.floor
local sqrt = math.sqrt
local move = matrix.move
local clamp = operation.clamp
local Operation = operation.Operation
local QUAD_SIZE = core.QUAD_SIZE
local VERTEX_SIZE = core.VERTEX_SIZE

---Each piece of a path is measured along this many chords.
local CHORDS = 16

---One axis of a Catmull-Rom curve.
---@param path number[]
---@param axis integer 1 or 2
---@param last integer its last point, from 0
---@param piece integer
---@param t number a share of that
---@return number place
---@return number speed
local function trace(path, axis, last, piece, t)
  local before = math.max(piece - 1, 0)
  local after = math.min(piece + 2, last)
  local from = path[2 * piece + axis]
  local to = path[2 * piece + 2 + axis]
  local leaving = (to - path[2 * before + axis]) / (piece + 1 - before)
  local arriving = (path[2 * after + axis] - from) / (after - piece)
  local square = 3 * (to - from) - 2 * leaving - arriving
  local cube = leaving + arriving - 2 * (to - from)
  return from + t * (leaving + t * (square + t * cube)), leaving + t * (2 * square + 3 * t * cube)
end

---@class FlipwireRibbon: FlipwireOperation, FlipwireBender
---@field points number[] of the path that is being drawn
---@field pieces integer
---@field span number[] its course
---@field distances number[] along it, to the start of each chord and the end of the last; it grows as needed
local Ribbon = Operation:extend()

---@param reader FlipwireReader
function Ribbon:prepare(reader)
  self.picture = self:input(1, 0)
  self.path = self:input(2, 4)
  self.course = self:input(3, 3)
  self.quads = reader:whole(2, math.huge) - 1
  self.length = reader:number()
  self.points = {}
  self.pieces = 0
  self.span = {}
  self.distances = { 0 }
  self.inner = Placement.new()
end

---@param place number on the path, in pieces
---@return number x
---@return number y
---@return number speed_x
---@return number speed_y
function Ribbon:find(place)
  local piece = operation.place_within(place, self.pieces - 1)
  local x, speed_x = trace(self.points, 1, self.pieces, piece, place - piece)
  local y, speed_y = trace(self.points, 2, self.pieces, piece, place - piece)
  return x, y, speed_x, speed_y
end

---@param placement FlipwirePlacement
function Ribbon:draw(placement)
  local distances = self.distances
  self.points = self.path:get()
  self.pieces = floor(#self.points / 2) - 1
  self.span = self.course:get()
  local last_x, last_y = self:find(0)
  for chord = 1, self.pieces * CHORDS do
    local x, y = self:find(chord / CHORDS)
    distances[chord + 1] = distances[chord] + sqrt((x - last_x) * (x - last_x) + (y - last_y) * (y - last_y))
    last_x = x
    last_y = y
  end
  self.inner:copy(placement).bender = self
  self.picture:draw(self.inner)
end

---The middle of a rib, and the way to a point one pixel of the picture to the right of that.
---@param share number of the picture's length
---@return number x
---@return number y
---@return number aside_x
---@return number aside_y
function Ribbon:find_rib(share)
  local distances = self.distances
  local span = self.span
  local low = 1
  local high = self.pieces * CHORDS
  local along = (span[1] + (span[2] - span[1]) * share) * distances[high + 1]
  local distance = clamp(along, 0, distances[high + 1])
  while low < high do
    local middle = floor((low + high + 1) / 2)
    if distances[middle] <= distance then low = middle else high = middle - 1 end
  end
  local chord = distances[low + 1] - distances[low]
  local within = chord > 0 and (distance - distances[low]) / chord or 0
  local x, y, speed_x, speed_y = self:find((low - 1 + within) / CHORDS)
  local speed = sqrt(speed_x * speed_x + speed_y * speed_y)
  local across = speed > 1e-12 and speed_x / speed or 1
  local down = speed > 1e-12 and speed_y / speed or 0
  return x + across * (along - distance), y + down * (along - distance), -down * span[3], across * span[3]
end

---@param placement FlipwirePlacement
function Ribbon:draw_quad(placement)
  local painter = self.run.painter
  local first = painter:reserve(self.quads)
  local _, top, left_u, left_v, color = painter:vertex(0)
  local _, _, right_u, right_v = painter:vertex(1)
  local _, bottom, low_u, low_v = painter:vertex(3)
  for rib = 0, self.quads do
    local share = rib / self.quads
    local x, y, aside_x, aside_y = self:find_rib(share)
    local top_x, top_y = move(placement.matrix, x + aside_x * top, y + aside_y * top)
    local bottom_x, bottom_y = move(placement.matrix, x + aside_x * bottom, y + aside_y * bottom)
    local top_u = left_u + (right_u - left_u) * share
    local top_v = left_v + (right_v - left_v) * share
    local bottom_u = top_u + (low_u - left_u)
    local bottom_v = top_v + (low_v - left_v)
    local at = first + rib * QUAD_SIZE
    -- It is the far side of the quad before it, and the near side of its own.
    if rib > 0 then
      painter:put(at - 3 * VERTEX_SIZE, top_x, top_y, top_u, top_v, color)
      painter:put(at - 2 * VERTEX_SIZE, bottom_x, bottom_y, bottom_u, bottom_v, color)
    end
    if rib < self.quads then
      painter:put(at, top_x, top_y, top_u, top_v, color)
      painter:put(at + 3 * VERTEX_SIZE, bottom_x, bottom_y, bottom_u, bottom_v, color)
    end
  end
end

---@param x number in the picture
---@param y number
---@return number x
---@return number y
function Ribbon:bend(x, y)
  local middle_x, middle_y, aside_x, aside_y = self:find_rib(x / self.length)
  return middle_x + aside_x * y, middle_y + aside_y * y
end

---@param anchor FlipwireAnchor
function Ribbon:move_anchor(anchor)
  anchor.x, anchor.y = self:bend(anchor.x, anchor.y)
  anchor.ahead_x, anchor.ahead_y = self:bend(anchor.ahead_x, anchor.ahead_y)
end

return { Ribbon = Ribbon }
