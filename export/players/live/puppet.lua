-- The operation that draws a puppet's parts on its bones.
local core = require("flipwire_mesh").core
local matrix = require("live.matrix")
local operation = require("live.operation")
local poses = require("live.poses")
local Placement = require("live.painter").Placement

local check = core.check
local move = matrix.move
local multiply = matrix.multiply
local clamp = operation.clamp
local zeros = operation.zeros
local Operation = operation.Operation
local VERTEX_SIZE = core.VERTEX_SIZE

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

return { Puppet = Puppet }
