-- Operations that compute numbers, and those that choose or mix clips of any kind.
local core = require("flipwire_mesh").core
local matrix = require("live.matrix")
local operation = require("live.operation")
local painter = require("live.painter")
local poses = require("live.poses")

local floor = math.floor
local check = core.check
local clamp = operation.clamp
local mix_bone = poses.mix_bone
local Operation = operation.Operation
local POSE_SIZE = poses.POSE_SIZE

---@class FlipwireConstant: FlipwireOperation
local Constant = Operation:extend()
Constant.is_constant = true

function Constant:prepare()
  self.value = self.numbers
  self.size = #self.numbers
end

---@return number[]
function Constant:get()
  return self.value
end

---@class FlipwireReadControl: FlipwireOperation
local ReadControl = Operation:extend()
ReadControl.get = Constant.get

---@param reader FlipwireReader
function ReadControl:prepare(reader)
  self.value = reader:pick(self.run.inputs).value
  self.size = #self.value
end

---@class FlipwirePiece
---@field from number the first piece also holds all time before it
---@field to number and the last all time after it
---@field seconds number when it starts
---@field pace number the share of it that passes in a second
---@field start number
---@field rise number
---@field early number
---@field late number

---@class FlipwireKeys: FlipwireOperation
---@field curves FlipwirePiece[][]
---@field pieces FlipwirePiece[] the one of each curve that was last read
local Keys = Operation:extend()

---@param reader FlipwireReader
function Keys:prepare(reader)
  self.duration = reader:number()
  local loop_start = reader:number()
  self.loop_start = loop_start >= 0 and loop_start
  self.curves = {}
  self.pieces = {}
  for index = 1, reader.left do
    self.curves[index] = reader:pick(self.run.program.curves)
    self.pieces[index] = self.curves[index][1]
  end
  self:allot(#self.curves)
  self.is_timed = true
end

---@param curve FlipwirePiece[]
---@param time number
---@return FlipwirePiece piece the last that has started
local function find_piece(curve, time)
  local low = 1
  local high = #curve
  while low < high do
    local middle = floor((low + high + 1) / 2)
    if curve[middle].from <= time then low = middle else high = middle - 1 end
  end
  return curve[low]
end

function Keys:compute()
  local value = self.value
  local pieces = self.pieces
  local time = operation.time_within(self.run.clock, self.duration, self.loop_start)
  local sided = time + operation.SAME_SECONDS
  for index = 1, self.size do
    local piece = pieces[index]
    if sided >= piece.to or sided < piece.from then
      piece = find_piece(self.curves[index], sided)
      pieces[index] = piece
    end
    local share = (time - piece.seconds) * piece.pace
    if share < 0 then share = 0 elseif share > 1 then share = 1 end
    local rest = 1 - share
    value[index] = piece.start + share * (piece.rise + rest * (rest * piece.early + share * piece.late))
  end
end

---By their numbers in a file.
---@type (fun(a: number, b: number): number)[]
local SUMS = {
  function(a, b) return a + b end,
  function(a, b) return a - b end,
  function(a, b) return a * b end,
  function(a, b) return a / b end,
  math.min,
  math.max,
  function(a, b) return math.atan2(b, a) / matrix.RADIANS end,
}

---@class FlipwireCalculate: FlipwireOperation
local Calculate = Operation:extend()

---@param reader FlipwireReader
function Calculate:prepare(reader)
  self.left = self:input(1, 1)
  self.right = self:input(2, 1)
  self.sum = reader:pick(SUMS)
  self:allot(math.max(self.left.size, self.right.size))
end

function Calculate:compute()
  local value = self.value
  local left = self.left:get()
  local right = self.right:get()
  value[1] = self.sum(left[1], right[1])
  -- A lone number goes with each of the other's.
  for index = 2, self.size do value[index] = self.sum(left[index] or left[1], right[index] or right[1]) end
end

---@class FlipwireGather: FlipwireOperation
local Gather = Operation:extend()

---@param reader FlipwireReader
function Gather:prepare(reader)
  for index = 1, reader.left do reader:whole(0, self.inputs[index].size - 1) end
  self:allot(#self.numbers)
end

function Gather:compute()
  local value = self.value
  local inputs = self.inputs
  local numbers = self.numbers
  for index = 1, self.size do value[index] = inputs[index]:get()[numbers[index] + 1] end
end

---The result may take the place of `from`.
---@alias FlipwireMixer fun(result: number[], from: number[], to: number[], size: integer, amount: number)

---@type FlipwireMixer
local function mix_plain(result, from, to, size, amount)
  for index = 1, size do result[index] = from[index] + (to[index] - from[index]) * amount end
end

---@type FlipwireMixer
local function mix_colors(result, from, to, _, amount)
  local alpha = from[4] + (to[4] - from[4]) * amount
  local share = alpha > 0 and to[4] * amount / alpha or amount
  for index = 1, 3 do result[index] = clamp(from[index] + (to[index] - from[index]) * share, 0, 1) end
  result[4] = clamp(alpha, 0, 1)
end

---@type FlipwireMixer
local function mix_poses(result, from, to, size, amount)
  for at = 0, size - POSE_SIZE, POSE_SIZE do mix_bone(result, from, to, at, amount) end
end

---By their numbers in a file. Pictures have no numbers to mix.
local MIXERS = { mix_plain, mix_colors, mix_poses, mix_plain }

---@param reader FlipwireReader
---@param size integer of the values to mix
---@return FlipwireMixer
local function read_mixer(reader, size)
  local mixer = reader:pick(MIXERS)
  check(mixer ~= mix_colors or size == 4)
  return mixer
end

---@class FlipwireMix: FlipwireOperation
local Mix = Operation:extend()

---@param reader FlipwireReader
function Mix:prepare(reader)
  self.from = self.inputs[1]
  self.to = self:input(2, self.from.size)
  self.amount = self:input(3, 1)
  self.mixer = read_mixer(reader, self.from.size)
  self.mixed = self:allot(self.from.size)
  self.faded = painter.Placement.new()
end

function Mix:compute()
  local amount = self.amount:get()[1]
  if amount == 0 then
    self.value = self.from:get()
  elseif amount == 1 then
    self.value = self.to:get()
  else
    self.mixer(self.mixed, self.from:get(), self.to:get(), self.size, amount)
    self.value = self.mixed
  end
end

---@param placement FlipwirePlacement
function Mix:draw(placement)
  local weight = self.amount:get()[1]
  if weight == 0 then return self.from:draw(placement) end
  local faded = self.faded:copy(placement)
  self.run:spend(2)
  faded.alpha = placement.alpha * clamp(2 - 2 * weight, 0, 1)
  faded.has_anchors = false
  self.from:draw(faded)
  faded.alpha = placement.alpha * clamp(2 * weight, 0, 1)
  faded.has_anchors = placement.has_anchors
  self.to:draw(faded)
end

---@class FlipwireChoose: FlipwireOperation
local Choose = Operation:extend()

function Choose:prepare()
  self.index = self:input(1, 1)
  self.last = #self.inputs - 2
  self.size = self.inputs[2].size
  for option = 3, #self.inputs do self.size = math.min(self.size, self.inputs[option].size) end
end

---@return FlipwireOperation
function Choose:chosen()
  return self.inputs[2 + operation.place_within(self.index:get()[1] + 1e-9, self.last)]
end

function Choose:compute()
  self.value = self:chosen():get()
end

---@param placement FlipwirePlacement
function Choose:draw(placement)
  self:chosen():draw(placement)
end

---Reads a clip on a clock of its own.
---@class FlipwireSeek: FlipwireOperation
local Seek = Operation:extend()

---@param reader FlipwireReader
function Seek:prepare(reader)
  self.seconds = self:input(1, 1)
  self.clip = self.inputs[2]
  self.period = reader:number()
  self.size = self.clip.size
  self.is_timed = self.seconds.is_timed
end

---@return number clock the one that it was itself read on
---@return integer stamp
function Seek:enter()
  local seconds = self.seconds:get()[1]
  local period = self.period
  return self.run:enter(period > 0 and seconds - floor(seconds / period) * period or seconds)
end

function Seek:compute()
  local clock, stamp = self:enter()
  self.value = self.clip:get()
  self.run:leave(clock, stamp)
end

---@param placement FlipwirePlacement
function Seek:draw(placement)
  local clock, stamp = self:enter()
  self.clip:draw(placement)
  self.run:leave(clock, stamp)
end

return {
  Calculate = Calculate,
  Choose = Choose,
  Constant = Constant,
  Gather = Gather,
  Keys = Keys,
  Mix = Mix,
  ReadControl = ReadControl,
  Seek = Seek,
  read_mixer = read_mixer,
}
