-- Operations that draw.
local core = require("flipwire_mesh").core
local matrix = require("live.matrix")
local operation = require("live.operation")
local painter = require("live.painter")

local floor = math.floor
local move = matrix.move
local Operation = operation.Operation
local Placement = painter.Placement

---An anchor's direction is taken this near to it, as a share of its arm, so that a bend does not mislead.
local ARM_SHARE = 1e-3
---Keeps rounding error from deciding a tie.
local NUDGE = 1e-6

---One of the file's clips of tracks.
---@class FlipwireBaked: FlipwireOperation
---@field clip FlipwireMeshClip
---@field shrink number from the pixels that it was recorded in
---@field matrix FlipwireMatrix from those to the player's, or to a bender's
local Baked = Operation:extend()

---@param reader FlipwireReader
function Baked:prepare(reader)
  self.clip = reader:pick(self.run.program.parts)
  self.shrink = 1 / reader:number()
  self.matrix = matrix.new()
  self.loop_start = self.clip.loops and self.clip.loop_start
end

---@param placement FlipwirePlacement
function Baked:draw(placement)
  local run = self.run
  local cursor = run.painter.surface.cursor
  local tracks = self.clip.tracks
  local is_drawn = run.painter.is_drawing and placement.alpha > 0
  local time = operation.time_within(run.clock, self.clip.duration, self.loop_start)
  if is_drawn then self:find_matrix(placement.bender and core.IDENTITY or placement.matrix) end
  for index = 1, #tracks do
    local track = tracks[index]
    if track.anchor then
      if placement.has_anchors and cursor:find(track, time) > 0 then self:add_anchor(track.anchor, placement) end
    elseif is_drawn then
      local quads = cursor:find(track, time)
      if quads > 0 then self:draw_track(track, quads, placement) end
    end
  end
end

---Pixel art moves in whole pixels. In a mirror, a tie goes the other way.
---@param outer FlipwireMatrix
function Baked:find_matrix(outer)
  local shrink = self.shrink
  local grid = self.run.program.grid
  local x = outer.x
  local y = outer.y
  if grid > 0 then
    local is_mirrored = outer.a * outer.d < outer.b * outer.c
    x = floor(x / grid + 0.5 + (is_mirrored and outer.a + outer.c < 0 and -NUDGE or NUDGE)) * grid
    y = floor(y / grid + 0.5 + (is_mirrored and outer.b + outer.d < 0 and -NUDGE or NUDGE)) * grid
  end
  matrix.set(self.matrix, outer.a * shrink, outer.b * shrink, outer.c * shrink, outer.d * shrink, x, y)
end

---@param name string of the track under the cursor
---@param placement FlipwirePlacement
function Baked:add_anchor(name, placement)
  local cursor = self.run.painter.surface.cursor
  local anchor = self.run.painter:add_anchor(name)
  local x, y = cursor:corner(0)
  local ahead_x, ahead_y = cursor:corner(1)
  anchor.x = x * self.shrink
  anchor.y = y * self.shrink
  anchor.ahead_x = anchor.x + (ahead_x * self.shrink - anchor.x) * ARM_SHARE
  anchor.ahead_y = anchor.y + (ahead_y * self.shrink - anchor.y) * ARM_SHARE
  if placement.bender then placement.bender:move_anchor(anchor) end
  anchor.x, anchor.y = move(placement.matrix, anchor.x, anchor.y)
  anchor.ahead_x, anchor.ahead_y = move(placement.matrix, anchor.ahead_x, anchor.ahead_y)
end

---@param track FlipwireTrack the one under the cursor
---@param quads integer
---@param placement FlipwirePlacement
function Baked:draw_track(track, quads, placement)
  local own_painter = self.run.painter
  local surface = own_painter.surface
  local area, texture = surface:skin_of(track)
  if not area then return end
  local blend = track.blend == "alpha" and placement.blend or track.blend
  if not placement.bender then
    surface.cursor:write(surface, surface:reserve(quads, texture, blend), 0, quads, area, self.matrix, placement)
    return
  end
  own_painter.texture = texture
  own_painter.blend = blend
  for quad = 0, quads - 1 do
    surface.cursor:write(own_painter.quad, 0, quad, 1, area, self.matrix, placement)
    placement.bender:draw_quad(placement)
  end
end

---@class FlipwireStack: FlipwireOperation
local Stack = Operation:extend()

---@param placement FlipwirePlacement
function Stack:draw(placement)
  local inputs = self.inputs
  self.run:spend(#inputs)
  for index = 1, #inputs do inputs[index]:draw(placement) end
end

---@class FlipwirePlace: FlipwireOperation
local Place = Operation:extend()

---@param reader FlipwireReader
function Place:prepare(reader)
  self.picture = self:input(1, 0)
  self.parts = self:input(2, 7)
  self.tint = self:input(3, 4)
  self.blend = reader:optional(core.BLENDS) or false
  self.inner = Placement.new()
  self.inner.matrix = matrix.new()
end

---@param placement FlipwirePlacement
function Place:draw(placement)
  local parts = self.parts:get()
  local tint = self.tint:get()
  local inner = self.inner
  local own = inner.matrix
  matrix.compose(own, parts, 0)
  own.x = own.x - (own.a * parts[6] + own.c * parts[7])
  own.y = own.y - (own.b * parts[6] + own.d * parts[7])
  matrix.multiply(own, placement.matrix, own)
  inner.red = placement.red * tint[1]
  inner.green = placement.green * tint[2]
  inner.blue = placement.blue * tint[3]
  inner.alpha = placement.alpha * tint[4]
  inner.blend = self.blend or placement.blend
  inner.has_anchors = placement.has_anchors
  inner.bender = placement.bender
  self.picture:draw(inner)
end

-- The signs that follow the ten digits.
local MINUS = 10
local POINT = 11
local SEPARATOR = 12
local MAX_PLACES = 64
local MAX_EXACT = 2 ^ 53 - 1

---A half goes up.
---@param number number
---@return number
local function round(number)
  local whole = floor(number)
  return number - whole >= 0.5 and whole + 1 or whole
end

---@class FlipwireDigits: FlipwireOperation
---@field glyphs table<integer, { picture: FlipwireOperation, advance: number }> by their signs
---@field signs integer[] from right to left
local Digits = Operation:extend()

---@param reader FlipwireReader
function Digits:prepare(reader)
  self.number = self:input(1, 1)
  self.decimals = reader:whole(0, MAX_PLACES)
  self.least_places = math.max(reader:between(0, MAX_PLACES), 1)
  self.separates = reader:number() ~= 0
  self.align = reader:number()
  self.spacing = reader:number()
  self.is_whole = reader:number() ~= 0
  self.glyphs = {}
  for sign = 0, SEPARATOR do self.glyphs[sign] = { picture = self:input(2 + sign, 0), advance = reader:number() } end
  self.signs = operation.zeros(MAX_PLACES)
  self.inner = Placement.new()
  self.matrix = matrix.new()
end

---Fills `signs`.
---@return integer count
function Digits:spell()
  local signs = self.signs
  local number = self.number:get()[1]
  local scaled = math.abs(number) * 10 ^ self.decimals
  local left = scaled > 0 and round(math.min(scaled, MAX_EXACT)) or 0
  local is_negative = number < 0 and left > 0
  local count = 0
  local place = -self.decimals
  while left > 0 or place < self.least_places do
    if (place == 0 and self.decimals > 0) or (place > 0 and place % 3 == 0 and self.separates) then
      count = count + 1
      signs[count] = place == 0 and POINT or SEPARATOR
    end
    count = count + 1
    signs[count] = math.fmod(left, 10)
    left = (left - signs[count]) / 10
    place = place + 1
  end
  if not is_negative then return count end
  signs[count + 1] = MINUS
  return count + 1
end

---@param placement FlipwirePlacement
function Digits:draw(placement)
  local count = self:spell()
  local width = -self.spacing
  for index = 1, count do width = width + (self.glyphs[self.signs[index]].advance + self.spacing) end
  local x = -width * self.align
  if self.is_whole then x = (width > 0 and -1 or 1) * round(math.abs(x)) end
  local outer = placement.matrix
  local inner = self.inner:copy(placement)
  inner.matrix = self.matrix
  self.run:spend(count)
  for index = count, 1, -1 do
    local glyph = self.glyphs[self.signs[index]]
    matrix.set(self.matrix, outer.a, outer.b, outer.c, outer.d, move(outer, x, 0))
    glyph.picture:draw(inner)
    x = x + (glyph.advance + self.spacing)
  end
end

return { NUDGE = NUDGE, Baked = Baked, Digits = Digits, Place = Place, Stack = Stack }
