-- Operations on poses. A pose is eight numbers for each bone, and a skeleton is nine.
local core = require("flipwire_mesh").core
local matrix = require("live.matrix")
local memory = require("live.memory")
local operation = require("live.operation")

local abs = math.abs
local atan2 = math.atan2
local sqrt = math.sqrt
local check = core.check
local compose = matrix.compose
local move = matrix.move
local multiply = matrix.multiply
local copy = operation.copy
local Operation = operation.Operation
local RADIANS = matrix.RADIANS

local X = 1
local Y = 2
local ROTATION = 3
local SCALE_X = 4
local SCALE_Y = 5
local OPACITY = 6
local DEPTH = 7
local FRAME = 8
local POSE_SIZE = 8
local BONE_SIZE = 9

---@class FlipwireBone
---@field index integer from 1
---@field at integer how many numbers come before its own in a pose
---@field parent FlipwireBone|false
---@field length number
---@field from_rest FlipwireMatrix

---@class FlipwireSkeleton
---@field bones FlipwireBone[]
---@field in_order FlipwireBone[] each after its parent
---@field pose_size integer

---@param reader FlipwireReader
---@return FlipwireSkeleton
local function read_skeleton(reader)
  check(reader.left % BONE_SIZE == 0)
  local bones = {}
  local in_order = {}
  for index = 1, reader.left / BONE_SIZE do bones[index] = { index = index, at = (index - 1) * POSE_SIZE } end
  for index, bone in ipairs(bones) do
    in_order[index] = reader:pick(bones)
    bone.parent = reader:optional(bones) or false
    bone.length = reader:number()
    bone.from_rest = matrix.new()
    for _, entry in ipairs({ "a", "b", "c", "d", "x", "y" }) do bone.from_rest[entry] = reader:number() end
  end
  -- So no bone is its own ancestor.
  local is_listed = {}
  for _, bone in ipairs(in_order) do
    check(not is_listed[bone] and (not bone.parent or is_listed[bone.parent]))
    is_listed[bone] = true
  end
  return { bones = bones, in_order = in_order, pose_size = #bones * POSE_SIZE }
end

---The first two inputs of an operation on a rig.
---@param rigged FlipwireOperation
---@return FlipwireSkeleton skeleton
---@return FlipwireOperation pose
local function rig_of(rigged)
  check(rigged.inputs[1].is_constant)
  local skeleton = rigged.run.program:shared(rigged.inputs[1].numbers, read_skeleton)
  return skeleton, rigged:input(2, skeleton.pose_size)
end

---@param reader FlipwireReader
---@param skeleton FlipwireSkeleton
---@return FlipwireBone[] bones as many as the reader has left
local function read_bones(reader, skeleton)
  local bones = {}
  for index = 1, reader.left do bones[index] = reader:pick(skeleton.bones) end
  return bones
end

local own = matrix.new()
local above = matrix.new()
local inverse = matrix.new()

---The same turn, from -180° to 180°.
---@param degrees number
---@return number
local function shorter_way(degrees)
  if degrees <= 180 and degrees >= -180 then return degrees end
  return degrees - math.floor((degrees + 180) / 360) * 360
end

---Mixes one bone. The result may take the place of `from`.
---@param result number[]
---@param from number[]
---@param to number[]
---@param at integer
---@param amount number
local function mix_bone(result, from, to, at, amount)
  local stepped = amount > 0.5 and to or from
  result[at + X] = from[at + X] + (to[at + X] - from[at + X]) * amount
  result[at + Y] = from[at + Y] + (to[at + Y] - from[at + Y]) * amount
  result[at + ROTATION] = from[at + ROTATION] + shorter_way(to[at + ROTATION] - from[at + ROTATION]) * amount
  result[at + SCALE_X] = from[at + SCALE_X] + (to[at + SCALE_X] - from[at + SCALE_X]) * amount
  result[at + SCALE_Y] = from[at + SCALE_Y] + (to[at + SCALE_Y] - from[at + SCALE_Y]) * amount
  result[at + OPACITY] = from[at + OPACITY] + (to[at + OPACITY] - from[at + OPACITY]) * amount
  result[at + DEPTH] = stepped[at + DEPTH]
  result[at + FRAME] = stepped[at + FRAME]
end

---Writes the matrix from a bone's space to rig space.
---@param result FlipwireMatrix
---@param pose number[]
---@param bone FlipwireBone|false with none, it is the identity
local function find_matrix(result, pose, bone)
  if not bone then return matrix.copy(result, core.IDENTITY) end
  compose(result, pose, bone.at)
  while bone.parent do
    bone = bone.parent
    compose(own, pose, bone.at)
    multiply(result, own, result)
  end
end

---@param pose number[]
---@param at integer
---@param degrees number
local function turn_to(pose, at, degrees)
  pose[at + ROTATION] = pose[at + ROTATION] + shorter_way(degrees - pose[at + ROTATION])
end

---Turns a bone towards a point in rig space.
---@param pose number[]
---@param at integer
---@param parent FlipwireMatrix
---@param target_x number
---@param target_y number
local function aim(pose, at, parent, target_x, target_y)
  matrix.invert(inverse, parent)
  local x, y = move(inverse, target_x, target_y)
  local sign = pose[at + SCALE_X] < 0 and -1 or 1
  x = sign * (x - pose[at + X])
  y = sign * (y - pose[at + Y])
  local squared = x * x + y * y
  if squared > 1e-24 and squared < math.huge then turn_to(pose, at, atan2(y, x) / RADIANS) end
end

---@class FlipwireAdjust: FlipwireOperation
local Adjust = Operation:extend()

---For each kind of change, pairs of a place in the pose and a place among the changes.
---@param reader FlipwireReader
---@return { sums: integer[], products: integer[], swaps: integer[], last: integer }
local function read_places(reader)
  local places = { sums = {}, products = {}, swaps = {}, last = 0 }
  for change = 1, reader.left do
    local place = reader:whole(0, math.huge)
    local channel = place % POSE_SIZE + 1
    local list = channel < SCALE_X and places.sums or channel < DEPTH and places.products or places.swaps
    table.insert(list, place + 1)
    table.insert(list, change)
    places.last = math.max(places.last, place + 1)
  end
  return places
end

function Adjust:prepare()
  self.places = self.run.program:shared(self.numbers, read_places)
  self.pose = self:input(1, self.places.last)
  self.changes = self:input(2, #self.numbers)
  self:allot(self.pose.size)
end

function Adjust:compute()
  local value = self.value
  local changes = self.changes:get()
  local sums = self.places.sums
  local products = self.places.products
  local swaps = self.places.swaps
  copy(value, self.pose:get(), self.size)
  for index = 1, #sums, 2 do value[sums[index]] = value[sums[index]] + changes[sums[index + 1]] end
  for index = 1, #products, 2 do value[products[index]] = value[products[index]] * changes[products[index + 1]] end
  for index = 1, #swaps, 2 do value[swaps[index]] = changes[swaps[index + 1]] end
end

---@class FlipwireOverlay: FlipwireOperation
local Overlay = Operation:extend()

---@param reader FlipwireReader
function Overlay:prepare(reader)
  self.pose = self.inputs[1]
  self.over = self:input(2, self.pose.size)
  self.amount = self:input(3, 1)
  self.rest = self.inputs[4] ~= nil and self:input(4, self.pose.size)
  self.starts = {}
  for index = 1, reader.left do self.starts[index] = POSE_SIZE * reader:whole(0, self.pose.size / POSE_SIZE - 1) end
  self.mixed = self:allot(self.pose.size)
end

---Adds how far one bone is from rest.
---@param pose number[]
---@param over number[]
---@param rest number[]
---@param at integer
---@param amount number
local function add_bone(pose, over, rest, at, amount)
  for place = at + X, at + ROTATION do pose[place] = pose[place] + (over[place] - rest[place]) * amount end
  for place = at + SCALE_X, at + OPACITY do
    if rest[place] ~= 0 then pose[place] = pose[place] * (1 + (over[place] / rest[place] - 1) * amount) end
  end
  for place = at + DEPTH, at + FRAME do
    if amount > 0.5 and over[place] ~= rest[place] then pose[place] = over[place] end
  end
end

function Overlay:compute()
  local amount = self.amount:get()[1]
  self.value = self.pose:get()
  if amount == 0 then return end
  local mixed = self.mixed
  local starts = self.starts
  copy(mixed, self.value, self.size)
  self.value = mixed
  local over = self.over:get()
  if self.rest then
    local rest = self.rest:get()
    for index = 1, #starts do add_bone(mixed, over, rest, starts[index], amount) end
  elseif amount == 1 then
    for index = 1, #starts do
      for place = starts[index] + X, starts[index] + FRAME do mixed[place] = over[place] end
    end
  else
    for index = 1, #starts do mix_bone(mixed, mixed, over, starts[index], amount) end
  end
end

---@class FlipwireJoint: FlipwireOperation
local Joint = Operation:extend()

---@param reader FlipwireReader
function Joint:prepare(reader)
  local skeleton, pose = rig_of(self)
  self.pose = pose
  self.along = self:input(3, 1)
  self.bone = reader:pick(skeleton.bones)
  self:allot(3)
end

function Joint:compute()
  local value = self.value
  local along = self.along:get()[1]
  find_matrix(above, self.pose:get(), self.bone)
  value[1], value[2] = move(above, along * self.bone.length, 0)
  -- Rounding must not turn 180° into -180°.
  value[3] = atan2(abs(above.b) < 1e-12 and 0 or above.b, above.a) / RADIANS
end

---Inverse kinematics.
---@class FlipwireReach: FlipwireOperation
---@field bone FlipwireBone
---@field side number 1 to bend clockwise, -1 not to, and 0 to turn the bone alone
---@field children FlipwireBone[] these keep pointing as they did
local Reach = Operation:extend()

---@param reader FlipwireReader
function Reach:prepare(reader)
  local skeleton, pose = rig_of(self)
  self.pose = pose
  self.target = self:input(3, 2)
  self.bone = reader:pick(skeleton.bones)
  self.side = reader:number()
  self.children = read_bones(reader, skeleton)
  check(self.side == 0 or self.bone.parent)
  self:allot(pose.size)
end

function Reach:compute()
  local value = self.value
  local pose = self.pose:get()
  local target = self.target:get()
  copy(value, pose, self.size)
  if self.side == 0 then
    find_matrix(above, value, self.bone.parent)
    aim(value, self.bone.at, above, target[1], target[2])
  else
    self:bend_limb(target[1], target[2])
  end
  for index = 1, #self.children do
    local child = self.children[index]
    find_matrix(above, pose, child)
    local across = above.a
    local down = above.b
    find_matrix(above, value, self.bone)
    local x, y = move(above, value[child.at + X], value[child.at + Y])
    aim(value, child.at, above, x + across, y + down)
  end
end

---@param target_x number
---@param target_y number
function Reach:bend_limb(target_x, target_y)
  local value = self.value
  local upper = self.bone.parent.at
  find_matrix(above, value, self.bone.parent.parent)
  matrix.invert(inverse, above)
  local x, y = move(inverse, target_x, target_y)
  x = x - value[upper + X]
  y = y - value[upper + Y]
  local distance = sqrt(x * x + y * y)
  local is_finite = distance < math.huge
  if not is_finite then return end
  local rotation = self:find_rotation(distance)
  local span_x, span_y = self:find_span(rotation)
  turn_to(value, self.bone.at, rotation)
  if distance <= 1e-12 or span_x * span_x + span_y * span_y <= 1e-24 then return end
  turn_to(value, upper, (atan2(y, x) - atan2(span_y, span_x)) / RADIANS)
end

---@param distance number from the parent to the target
---@return number degrees the bone's rotation that puts its tip so far away
function Reach:find_rotation(distance)
  local value = self.value
  local lower = self.bone.at
  local x = value[lower + X]
  local y = value[lower + Y]
  local across = abs(value[self.bone.parent.at + SCALE_X])
  local down = abs(value[self.bone.parent.at + SCALE_Y])
  local first = sqrt(x * x + y * y)
  local second = abs(self.bone.length * value[lower + SCALE_X])
  if first * second * (across + down) == 0 then return value[lower + ROTATION] end
  local sign = value[lower + SCALE_X] < 0 and -1 or 1
  local straight = atan2(sign * y, sign * x) / RADIANS
  if across ~= down then return straight + self.side * self:search_for_bend(straight, distance) end
  local third = distance / across
  local cosine = (third * third - first * first - second * second) / (2 * first * second)
  return straight + self.side * (math.acos(operation.clamp(cosine, -1, 1)) / RADIANS)
end

---An uneven scale puts the tip on an ellipse, for which the law of cosines does not hold.
---@param straight number
---@param distance number
---@return number degrees
function Reach:search_for_bend(straight, distance)
  local best = 0
  local least = math.huge
  local was_short = true
  for degrees = 0, 180 do
    local miss = self:find_extent(straight + self.side * degrees) - distance
    if miss < 0 and not was_short then return self:close_in(straight, distance, degrees - 1) end
    was_short = miss < 0
    if abs(miss) < least then
      best = degrees
      least = abs(miss)
    end
  end
  return best
end

---Finds the bend, within a degree after this one, past which the tip falls short.
---@param straight number
---@param distance number
---@param bend number
---@return number degrees
function Reach:close_in(straight, distance, bend)
  local step = 0.5
  while step > 1e-9 do
    if self:find_extent(straight + self.side * (bend + step)) >= distance then bend = bend + step end
    step = step / 2
  end
  return bend
end

---Where a rotation puts the tip, before the parent turns.
---@param degrees number
---@return number x
---@return number y
function Reach:find_span(degrees)
  local value = self.value
  local upper = self.bone.parent.at
  local lower = self.bone.at
  local length = self.bone.length * value[lower + SCALE_X]
  return (value[lower + X] + math.cos(degrees * RADIANS) * length) * value[upper + SCALE_X],
    (value[lower + Y] + math.sin(degrees * RADIANS) * length) * value[upper + SCALE_Y]
end

---@param degrees number
---@return number length of the span
function Reach:find_extent(degrees)
  local x, y = self:find_span(degrees)
  return sqrt(x * x + y * y)
end

---One of several bones that each turn towards a point, after those above them have.
---@class FlipwireLink
---@field bone FlipwireBone
---@field parent FlipwireLink|false if that is one of them
---@field above FlipwireMatrix the parent's, in rig space

---@param bones FlipwireBone[] each after its parent
---@return FlipwireLink[]
local function branch_of(bones)
  local links = {}
  local by_bone = {}
  for index, bone in ipairs(bones) do
    links[index] = { bone = bone, parent = by_bone[bone.parent] or false, above = matrix.new() }
    by_bone[bone] = links[index]
  end
  return links
end

---@param link FlipwireLink
---@param pose number[]
local function find_above(link, pose)
  if not link.parent then return find_matrix(link.above, pose, link.bone.parent) end
  compose(own, pose, link.parent.bone.at)
  multiply(link.above, link.parent.above, own)
end

---It must follow `find_above`.
---@param link FlipwireLink
---@param pose number[]
---@param points number[]
---@param index integer
local function turn_link(link, pose, points, index)
  if link.bone.length > 0 then aim(pose, link.bone.at, link.above, points[2 * index - 1], points[2 * index]) end
end

---The points that follow the tips of swaying bones.
---@class FlipwireFollow: FlipwireMemory
local Follow = memory.Memory:extend()

---@param reader FlipwireReader
function Follow:prepare(reader)
  local skeleton, pose = rig_of(self)
  for _ = 1, 4 do reader:number() end
  self.pose = pose
  self.offset = self:input(3, 2)
  self.links = branch_of(read_bones(reader, skeleton))
  self.swung = operation.zeros(pose.size)
  self:remember(2 * #self.links, 4 * #self.links)
end

function Follow:start()
  memory.Memory.start(self)
  self:swing(true)
end

function Follow:step()
  self:swing(false)
end

---@param is_start boolean
function Follow:swing(is_start)
  local links = self.links
  local pose = self.swung
  local offset = self.offset:get()
  copy(pose, self.pose:get(), self.pose.size)
  for index = 1, #links do
    local link = links[index]
    find_above(link, pose)
    compose(own, pose, link.bone.at)
    local x, y = move(link.above, move(own, link.bone.length, 0))
    if is_start then
      self.after[2 * index - 1] = x + offset[1]
      self.after[2 * index] = y + offset[2]
    else
      self:step_spring(2 * index - 1, x + offset[1])
      self:step_spring(2 * index, y + offset[2])
    end
    -- The children hang from where it is now, and not from where it is about to be.
    if index < #links then turn_link(link, pose, is_start and self.after or self.before, index) end
  end
end

---@class FlipwireAim: FlipwireOperation
local Aim = Operation:extend()

---@param reader FlipwireReader
function Aim:prepare(reader)
  local skeleton, pose = rig_of(self)
  self.pose = pose
  self.links = branch_of(read_bones(reader, skeleton))
  self.points = self:input(3, 2 * #self.links)
  self:allot(pose.size)
end

function Aim:compute()
  local links = self.links
  local value = self.value
  local points = self.points:get()
  copy(value, self.pose:get(), self.size)
  for index = 1, #links do
    find_above(links[index], value)
    turn_link(links[index], value, points, index)
  end
end

return {
  DEPTH = DEPTH,
  OPACITY = OPACITY,
  POSE_SIZE = POSE_SIZE,
  Adjust = Adjust,
  Aim = Aim,
  Follow = Follow,
  Joint = Joint,
  Overlay = Overlay,
  Reach = Reach,
  mix_bone = mix_bone,
  rig_of = rig_of,
}
