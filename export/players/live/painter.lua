-- Puts quads into a player's vertices, and gathers anchors.
local core = require("flipwire_mesh").core

local QUAD_SIZE = core.QUAD_SIZE
local VERTEX_SIZE = core.VERTEX_SIZE

---Its place, and a point in its direction.
---@alias FlipwireAnchor { name: string, x: number, y: number, ahead_x: number, ahead_y: number }

---Something that draws each quad of a picture in another shape.
---@class FlipwireBender
---@field draw_quad fun(self: FlipwireBender, placement: FlipwirePlacement) takes the quad from the painter
---@field move_anchor fun(self: FlipwireBender, anchor: FlipwireAnchor)

---What a picture inherits from the operations that draw it.
---@class FlipwirePlacement: FlipwireTint
---@field matrix FlipwireMatrix it belongs to the operation that set it
---@field blend love.BlendMode
---@field has_anchors boolean
---@field bender FlipwireBender|false
local Placement = {}
Placement.__index = Placement

---@return FlipwirePlacement
function Placement.new()
  return setmetatable({
    matrix = core.IDENTITY,
    red = 1,
    green = 1,
    blue = 1,
    alpha = 1,
    blend = "alpha",
    has_anchors = true,
    bender = false,
  }, Placement)
end

---@param other FlipwirePlacement
---@return FlipwirePlacement self
function Placement:copy(other)
  self.matrix = other.matrix
  self.red = other.red
  self.green = other.green
  self.blue = other.blue
  self.alpha = other.alpha
  self.blend = other.blend
  self.has_anchors = other.has_anchors
  self.bender = other.bender
  return self
end

---@class FlipwirePainter
---@field surface FlipwireSurface
---@field quad FlipwireVertices the quad in hand, in its picture's space
---@field texture love.Texture that quad's
---@field blend love.BlendMode likewise
---@field is_drawing boolean whether quads are wanted, or only anchors
---@field anchors FlipwireAnchor[]
---@field anchor_count integer
local Painter = {}
Painter.__index = Painter

---@param surface FlipwireSurface
---@return FlipwirePainter
function Painter.new(surface)
  local numbers = {}
  for at = 0, QUAD_SIZE - 1 do numbers[at] = 0 end
  return setmetatable({
    surface = surface,
    quad = { floats = numbers, words = numbers },
    texture = surface.data.atlas,
    blend = "alpha",
    is_drawing = false,
    anchors = {},
    anchor_count = 0,
  }, Painter)
end

---Makes room for quads with the texture and the blend in hand.
---@param count integer
---@return integer at where they start among the vertices
function Painter:reserve(count)
  return self.surface:reserve(count, self.texture, self.blend)
end

---A corner of the quad in hand.
---@param corner integer from 0
---@return number x
---@return number y
---@return number u
---@return number v
---@return integer color
function Painter:vertex(corner)
  local numbers = self.quad.floats
  local at = VERTEX_SIZE * corner
  return numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4]
end

---@param at integer within what has been reserved
---@param x number
---@param y number
---@param u number
---@param v number
---@param color integer
function Painter:put(at, x, y, u, v, color)
  local floats = self.surface.floats
  floats[at] = x
  floats[at + 1] = y
  floats[at + 2] = u
  floats[at + 3] = v
  self.surface.words[at + 4] = color
end

---@param name string
---@return FlipwireAnchor anchor to be filled in
function Painter:add_anchor(name)
  self.anchor_count = self.anchor_count + 1
  local anchor = self.anchors[self.anchor_count] or { name = name, x = 0, y = 0, ahead_x = 0, ahead_y = 0 }
  self.anchors[self.anchor_count] = anchor
  anchor.name = name
  return anchor
end

return { Painter = Painter, Placement = Placement }
