-- A matrix takes (u, v) to (au + cv + x, bu + dv + y).

local cos = math.cos
local sin = math.sin

local RADIANS = math.pi / 180

---@return FlipwireMatrix identity
local function new()
  return { a = 1, b = 0, c = 0, d = 1, x = 0, y = 0 }
end

---@param result FlipwireMatrix
---@param a number
---@param b number
---@param c number
---@param d number
---@param x number
---@param y number
local function set(result, a, b, c, d, x, y)
  result.a = a
  result.b = b
  result.c = c
  result.d = d
  result.x = x
  result.y = y
end

---@param result FlipwireMatrix
---@param other FlipwireMatrix
local function copy(result, other)
  set(result, other.a, other.b, other.c, other.d, other.x, other.y)
end

---Writes `outer` × `inner`. The result may take the place of either.
---@param result FlipwireMatrix
---@param outer FlipwireMatrix
---@param inner FlipwireMatrix
local function multiply(result, outer, inner)
  local a = outer.a
  local b = outer.b
  local c = outer.c
  local d = outer.d
  set(result,
    a * inner.a + c * inner.b, b * inner.a + d * inner.b,
    a * inner.c + c * inner.d, b * inner.c + d * inner.d,
    a * inner.x + c * inner.y + outer.x, b * inner.x + d * inner.y + outer.y)
end

---Writes the matrix of five numbers: x, y, degrees, and the scale along each axis.
---@param result FlipwireMatrix
---@param parts number[]
---@param at integer how many numbers come before them
local function compose(result, parts, at)
  local angle = parts[at + 3] * RADIANS
  local across = cos(angle)
  local down = sin(angle)
  result.a = across * parts[at + 4]
  result.b = down * parts[at + 4]
  result.c = -down * parts[at + 5]
  result.d = across * parts[at + 5]
  result.x = parts[at + 1]
  result.y = parts[at + 2]
end

---@param matrix FlipwireMatrix
---@param u number
---@param v number
---@return number x
---@return number y
local function move(matrix, u, v)
  return matrix.a * u + matrix.c * v + matrix.x, matrix.b * u + matrix.d * v + matrix.y
end

---Writes the inverse, which is not finite if there is none.
---@param result FlipwireMatrix
---@param matrix FlipwireMatrix
local function invert(result, matrix)
  local a = matrix.a
  local b = matrix.b
  local c = matrix.c
  local d = matrix.d
  local area = a * d - b * c
  set(result, d / area, -b / area, -c / area, a / area,
    (c * matrix.y - d * matrix.x) / area, (b * matrix.x - a * matrix.y) / area)
end

return {
  RADIANS = RADIANS,
  compose = compose,
  copy = copy,
  invert = invert,
  move = move,
  multiply = multiply,
  new = new,
  set = set,
}
