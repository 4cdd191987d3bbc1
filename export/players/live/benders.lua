-- Operations that draw a picture in another shape: a panel, a ribbon, and a puppet's parts.
local core = require("flipwire_mesh").core
local matrix = require("live.matrix")
local operation = require("live.operation")
local pictures = require("live.pictures")
local poses = require("live.poses")
local Placement = require("live.painter").Placement

local floor = math.floor
local sqrt = math.sqrt
local check = core.check
local move = matrix.move
local multiply = matrix.multiply
local clamp = operation.clamp
local zeros = operation.zeros
local Operation = operation.Operation
local NUDGE = pictures.NUDGE
local QUAD_SIZE = core.QUAD_SIZE
local VERTEX_SIZE = core.VERTEX_SIZE

---One axis of a panel: the four edges of its three bands, as baked and now.
---@alias FlipwireBands { baked: number[], cuts: number[], pivot: number }

---@param bands FlipwireBands
---@param size number
local function fit_bands(bands, size)
  local cuts = bands.cuts
  local first = bands.baked[2] - bands.baked[1]
  local last = bands.baked[4] - bands.baked[3]
  local shrink = first + last > size and size / (first + last) or 1
  cuts[1] = -bands.pivot * size
  cuts[4] = cuts[1] + size
  cuts[2] = cuts[1] + first * shrink
  cuts[3] = cuts[4] - last * shrink
end

---@param bands FlipwireBands
---@param place number as baked
---@return number
local function stretch(bands, place)
  local baked = bands.baked
  local cuts = bands.cuts
  local band = place > baked[3] and 3 or place > baked[2] and 2 or 1
  local width = baked[band + 1] - baked[band]
  return cuts[band] + (place - baked[band]) * (width > 0 and (cuts[band + 1] - cuts[band]) / width or 1)
end

---@class FlipwireSlice: FlipwireOperation, FlipwireBender
---@field across FlipwireBands
---@field down FlipwireBands
local Slice = Operation:extend()

---@param reader FlipwireReader
function Slice:prepare(reader)
  local function read_bands()
    return { baked = { reader:number(), reader:number(), reader:number(), reader:number() }, cuts = zeros(4) }
  end
  self.picture = self:input(1, 0)
  self.extent = self:input(2, 2)
  self.across = read_bands()
  self.down = read_bands()
  self.across.pivot = reader:number()
  self.down.pivot = reader:number()
  self.inner = Placement.new()
end

---@param placement FlipwirePlacement
function Slice:draw(placement)
  local extent = self.extent:get()
  fit_bands(self.across, extent[1])
  fit_bands(self.down, extent[2])
  self.inner:copy(placement).bender = self
  self.picture:draw(self.inner)
end

---@param placement FlipwirePlacement
function Slice:draw_quad(placement)
  local painter = self.run.painter
  local grid = self.run.program.grid
  local outer = placement.matrix
  local snaps = grid > 0 and math.abs(outer.a * outer.b) < NUDGE
  local at = painter:reserve(1)
  for corner = 0, 3 do
    local x, y, u, v, color = painter:vertex(corner)
    x, y = move(outer, stretch(self.across, x), stretch(self.down, y))
    if snaps then
      x = floor(x / grid + 0.5 + NUDGE) * grid
      y = floor(y / grid + 0.5 + NUDGE) * grid
    end
    painter:put(at + corner * VERTEX_SIZE, x, y, u, v, color)
  end
end

---It keeps its direction.
---@param anchor FlipwireAnchor
function Slice:move_anchor(anchor)
  local x = stretch(self.across, anchor.x)
  local y = stretch(self.down, anchor.y)
  anchor.ahead_x = anchor.ahead_x - anchor.x + x
  anchor.ahead_y = anchor.ahead_y - anchor.y + y
  anchor.x = x
  anchor.y = y
end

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

local POINT_STEPS = 32
local WEIGHT_STEPS = 4096

---The points that one bone pulls. So a long loop needs only one matrix.
---@alias FlipwirePulls { bone: integer, points: integer[], weights: number[] }

---A bent part's mesh, which all players share.
---@class FlipwireSkin
---@field xs number[] of its points at rest
---@field ys number[]
---@field posed_xs number[]
---@field posed_ys number[]
---@field pulls FlipwirePulls[]
---@field corners integer[] the point at each corner of each quad

---@param reader FlipwireReader
---@return FlipwireSkin
local function read_skin(reader)
  local skin = { xs = {}, ys = {}, pulls = {}, corners = {} }
  local by_bone = {}
  -- The part's own bone.
  reader:number()
  for point = 1, reader:whole(0, reader.left) do
    skin.xs[point] = reader:number() / POINT_STEPS
    skin.ys[point] = reader:number() / POINT_STEPS
    for _ = 1, reader:whole(0, reader.left) do
      local bone = reader:whole(0, math.huge) + 1
      if not by_bone[bone] then
        by_bone[bone] = { bone = bone, points = {}, weights = {} }
        table.insert(skin.pulls, by_bone[bone])
      end
      table.insert(by_bone[bone].points, point)
      table.insert(by_bone[bone].weights, reader:number() / WEIGHT_STEPS)
    end
  end
  check(reader.left % 4 == 0)
  for corner = 1, reader.left do skin.corners[corner] = reader:whole(0, #skin.xs - 1) + 1 end
  skin.posed_xs = zeros(#skin.xs)
  skin.posed_ys = zeros(#skin.xs)
  return skin
end

---@class FlipwireBentPart: FlipwireBender
---@field painter FlipwirePainter
---@field moves FlipwireMatrix[] its puppet's
---@field skin FlipwireSkin
---@field to_uvs FlipwireMatrix from the mesh to its texture, when it was last drawn
---@field last_color integer likewise
---@field last_at integer
---@field last_pose integer
local BentPart = {}
BentPart.__index = BentPart

---@param puppet FlipwirePuppet
---@param binding number[]
---@return FlipwireBentPart
function BentPart.new(puppet, binding)
  local skin = puppet.run.program:shared(binding, read_skin)
  for _, pulls in ipairs(skin.pulls) do check(puppet.moves[pulls.bone]) end
  return setmetatable({
    painter = puppet.run.painter,
    moves = puppet.moves,
    skin = skin,
    to_uvs = matrix.new(),
    last_color = 0,
    last_at = -1,
    last_pose = -1,
  }, BentPart)
end

function BentPart:pose()
  local skin = self.skin
  local xs = skin.xs
  local ys = skin.ys
  local posed_xs = skin.posed_xs
  local posed_ys = skin.posed_ys
  for point = 1, #xs do
    posed_xs[point] = 0
    posed_ys[point] = 0
  end
  for index = 1, #skin.pulls do
    local points = skin.pulls[index].points
    local weights = skin.pulls[index].weights
    local bone = self.moves[skin.pulls[index].bone]
    local a = bone.a
    local b = bone.b
    local c = bone.c
    local d = bone.d
    local x = bone.x
    local y = bone.y
    for pull = 1, #points do
      local point = points[pull]
      local weight = weights[pull]
      local u = xs[point]
      local v = ys[point]
      posed_xs[point] = posed_xs[point] + (a * u + c * v + x) * weight
      posed_ys[point] = posed_ys[point] + (b * u + d * v + y) * weight
    end
  end
end

function BentPart:draw_quad()
  local corners = self.skin.corners
  if not corners[1] then return end
  local posed_xs = self.skin.posed_xs
  local posed_ys = self.skin.posed_ys
  local floats = self.painter.surface.floats
  local first = self.painter:reserve(#corners / 4)
  self:pose()
  local at = first
  for corner = 1, #corners do
    local point = corners[corner]
    floats[at] = posed_xs[point]
    floats[at + 1] = posed_ys[point]
    at = at + VERTEX_SIZE
  end
  self:paint(first)
end

local scratch = matrix.new()
local to_uvs = matrix.new()

---@param left FlipwireMatrix
---@param right FlipwireMatrix
---@return boolean
local function are_equal(left, right)
  return left.a == right.a and left.b == right.b and left.c == right.c and left.d == right.d
    and left.x == right.x and left.y == right.y
end

---Writes the UVs and the colours, unless the last pose left the same ones there.
---@param at integer
function BentPart:paint(at)
  local surface = self.painter.surface
  local x, y, u, v, color = self.painter:vertex(0)
  local right_x, right_y, right_u, right_v = self.painter:vertex(1)
  local low_x, low_y, low_u, low_v = self.painter:vertex(3)
  matrix.set(scratch, right_x - x, right_y - y, low_x - x, low_y - y, x, y)
  matrix.invert(scratch, scratch)
  matrix.set(to_uvs, right_u - u, right_v - v, low_u - u, low_v - v, u, v)
  multiply(to_uvs, to_uvs, scratch)
  local is_in_place = at == self.last_at and surface.pose_count == self.last_pose + 1
  self.last_pose = surface.pose_count
  if is_in_place and color == self.last_color and are_equal(to_uvs, self.to_uvs) then return end
  self.last_at = at
  self.last_color = color
  matrix.copy(self.to_uvs, to_uvs)
  local skin = self.skin
  for corner = 1, #skin.corners do
    local point = skin.corners[corner]
    surface.floats[at + 2], surface.floats[at + 3] = move(to_uvs, skin.xs[point], skin.ys[point])
    surface.words[at + 4] = color
    at = at + VERTEX_SIZE
  end
end

---@param x number
---@param y number
---@return integer point
function BentPart:find_nearest(x, y)
  local skin = self.skin
  local nearest = 1
  local least = math.huge
  for point = 1, #skin.xs do
    local squared = (skin.xs[point] - x) * (skin.xs[point] - x) + (skin.ys[point] - y) * (skin.ys[point] - y)
    if squared < least then
      nearest = point
      least = squared
    end
  end
  return nearest
end

---It goes with the nearest point.
---@param anchor FlipwireAnchor
function BentPart:move_anchor(anchor)
  local nearest = self:find_nearest(anchor.x, anchor.y)
  local sum = scratch
  matrix.set(sum, 0, 0, 0, 0, 0, 0)
  for index = 1, #self.skin.pulls do
    local pulls = self.skin.pulls[index]
    local bone = self.moves[pulls.bone]
    for pull = 1, #pulls.points do
      if pulls.points[pull] == nearest then
        local weight = pulls.weights[pull]
        matrix.set(sum, sum.a + bone.a * weight, sum.b + bone.b * weight, sum.c + bone.c * weight,
          sum.d + bone.d * weight, sum.x + bone.x * weight, sum.y + bone.y * weight)
      end
    end
  end
  anchor.x, anchor.y = move(sum, anchor.x, anchor.y)
  anchor.ahead_x, anchor.ahead_y = move(sum, anchor.ahead_x, anchor.ahead_y)
end

---@class FlipwirePart
---@field index integer
---@field art FlipwireOperation
---@field bone FlipwireBone|false
---@field bender FlipwireBentPart|false
---@field depth number when it was last sorted

---@class FlipwirePuppet: FlipwireOperation
---@field moves FlipwireMatrix[] for each bone, how it has moved from rest, and on into the player's space
---@field parts FlipwirePart[]
local Puppet = Operation:extend()

---@param reader FlipwireReader
function Puppet:prepare(reader)
  self.skeleton, self.pose = poses.rig_of(self)
  self.moves = {}
  for bone = 1, #self.skeleton.bones do self.moves[bone] = matrix.new() end
  self.parts = {}
  for index = 1, #self.inputs / 2 - 1 do
    local binding = self.inputs[2 * index + 2]
    check(binding.is_constant)
    self.parts[index] = {
      index = index,
      art = self.inputs[2 * index + 1],
      bone = core.Reader.new(binding.value, 1, binding.size):optional(self.skeleton.bones) or false,
      bender = binding.size > 1 and BentPart.new(self, binding.value),
      depth = 0,
    }
  end
  self.sorted_count = reader:whole(0, #self.parts)
  self.inner = Placement.new()
end

---@param placement FlipwirePlacement
function Puppet:draw(placement)
  local parts = self.parts
  local pose = self.pose:get()
  local inner = self.inner:copy(placement)
  self:find_moves(pose, placement.matrix)
  self:sort(pose)
  self.run:spend(#parts)
  for index = 1, #parts do
    local part = parts[index]
    local bone = part.bone
    inner.bender = part.bender
    if bone then
      inner.alpha = placement.alpha * clamp(pose[bone.at + poses.OPACITY], 0, 1)
      inner.matrix = part.bender and core.IDENTITY or self.moves[bone.index]
    else
      inner.alpha = placement.alpha
      inner.matrix = placement.matrix
    end
    part.art:draw(inner)
  end
end

---@param pose number[]
---@param outer FlipwireMatrix
function Puppet:find_moves(pose, outer)
  local moves = self.moves
  local bones = self.skeleton.in_order
  for index = 1, #bones do
    local bone = bones[index]
    local own = moves[bone.index]
    matrix.compose(own, pose, bone.at)
    multiply(own, bone.parent and moves[bone.parent.index] or outer, own)
  end
  for index = 1, #bones do
    local own = moves[bones[index].index]
    multiply(own, own, bones[index].from_rest)
  end
end

---@param part FlipwirePart
---@param other FlipwirePart
---@return boolean
local function lies_under(part, other)
  return part.depth < other.depth or (part.depth == other.depth and part.index < other.index)
end

---By depth, and then in their own order. They are nearly always sorted already.
---@param pose number[]
function Puppet:sort(pose)
  local parts = self.parts
  for index = 1, self.sorted_count do
    local part = parts[index]
    local place = index
    part.depth = part.bone and pose[part.bone.at + poses.DEPTH] or 0
    while place > 1 and lies_under(part, parts[place - 1]) do
      parts[place] = parts[place - 1]
      place = place - 1
    end
    parts[place] = part
  end
end

return { Puppet = Puppet, Ribbon = Ribbon, Slice = Slice }
