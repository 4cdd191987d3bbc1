-- The operation that stretches a panel, and keeps its borders as they are.
local core = require("flipwire_mesh").core
local matrix = require("live.matrix")
local operation = require("live.operation")
local pictures = require("live.pictures")
local Placement = require("live.painter").Placement

local floor = math.floor
local move = matrix.move
local zeros = operation.zeros
local Operation = operation.Operation
local NUDGE = pictures.NUDGE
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

return { Slice = Slice }
