-- Plays a mesh that Flipwire exported, in LÖVE 11 or love.js. Each export rewrites this file.

local has_ffi, ffi = pcall(require, "ffi")
local floor = math.floor

local HEADER_BYTES = 28
local MAX_QUADS = 4000000
---A shorter loop would come round without end in one update.
local MIN_PERIOD_SECONDS = 1e-6
local BLENDS = { "alpha", "add", "multiply", "screen" }

-- A key is a row of numbers.
local SECONDS = 0
local MOVES = 1
local IMAGE = 2
local QUADS = 3
local CORNERS = 4
local UVS = 5
local COLORS = 6
local KEY_SIZE = 7

---A vertex is x, y, u, v and a colour, whose four bytes are one number.
local VERTEX_SIZE = 5
local QUAD_SIZE = 4 * VERTEX_SIZE
local TRIANGLES = { 1, 2, 3, 1, 3, 4 }
local WHOLE_TEXTURE = { 0, 0, 1, 1 }
local IDENTITY = { a = 1, b = 0, c = 0, d = 1, x = 0, y = 0 }
local WHITE = { red = 1, green = 1, blue = 1, alpha = 1 }

---@alias FlipwireArray table<integer, number>|ffi.cdata* numbers, counted from 0
---@alias FlipwireArea number[] left, top, width and height
---@alias FlipwireMatrix { a: number, b: number, c: number, d: number, x: number, y: number }
---@alias FlipwireTint { red: number, green: number, blue: number, alpha: number }
---@alias FlipwireVertices { floats: FlipwireArray, words: FlipwireArray } one memory, for places and for colours
---@alias FlipwireBatch { texture: love.Texture, blend: love.BlendMode, first: integer, count: integer }

---@class FlipwireTrack
---@field blend love.BlendMode
---@field slot string?
---@field anchor string?
---@field inside_slots string[]
---@field key_count integer
---@field keys FlipwireArray rows of numbers

---@class FlipwireMeshClip
---@field name string
---@field duration number seconds; of a loop, its intro and one period
---@field loops boolean
---@field loop_start number
---@field is_live boolean whether it answers controls, and so only runs forwards
---@field area FlipwireArea the canvas, in pixels from the pivot
---@field markers { seconds: number, name: string }[]
---@field tracks FlipwireTrack[]

---@class FlipwireControl
---@field name string
---@field type "number"|"toggle"|"trigger"|"vec2"|"color"
---@field value number|boolean|number[] where it starts
---@field min number
---@field max number
---@field preview string what drives it in the editor

---@class FlipwireMesh
---@field clips FlipwireMeshClip[]
---@field slots table<string, true>
---@field controls FlipwireControl[]
---@field machines table<string, string[]> the id of each `states` node, and the names of its states
---@field atlas love.Image
---@field package path string
---@field package body love.Data keeps the memory that the pointers lead into
---@field package pixel_art boolean
---@field package most_quads integer
---@field package images FlipwireArea[] in shares of the atlas
---@field package points FlipwireArray
---@field package colors FlipwireArray
---@field package program FlipwireProgram? what format 2 adds
local Mesh = {}
Mesh.__index = Mesh

-- Reading ------------------------------------------------------------------------------------------------------------

---Pointers have no bounds, so all that a file can reach is checked as it loads.
---@param is_sound any
local function check(is_sound)
  if not is_sound then error("its parts do not fit together", 2) end
end

---Gives numbers in order, and fails on any that is out of range.
---@class FlipwireReader
---@field numbers FlipwireArray
---@field at integer
---@field left integer
local Reader = {}
Reader.__index = Reader

---@param numbers FlipwireArray
---@param first integer
---@param count integer
---@return FlipwireReader
function Reader.new(numbers, first, count)
  return setmetatable({ numbers = numbers, at = first, left = count }, Reader)
end

---@return number
function Reader:number()
  check(self.left > 0)
  self.at = self.at + 1
  self.left = self.left - 1
  return self.numbers[self.at - 1]
end

---@param least number
---@param most number
---@return number
function Reader:between(least, most)
  local number = self:number()
  check(number >= least and number <= most)
  return number
end

---@param least integer
---@param most integer
---@return integer
function Reader:whole(least, most)
  local number = self:between(least, most)
  check(number == floor(number))
  return number
end

---@generic T
---@param items T[]
---@return T
function Reader:pick(items)
  return items[self:whole(0, #items - 1) + 1]
end

---@generic T
---@param items T[]
---@return T?
function Reader:optional(items)
  return items[self:whole(-1, #items - 1) + 1]
end

---@generic T
---@param read_item fun(reader: FlipwireReader, index: integer): T
---@return T[]
function Reader:list(read_item)
  local items = {}
  for index = 1, self:whole(0, self.left) do items[index] = read_item(self, index) end
  return items
end

local C_TYPES = { d = "double *", f = "float *", I4 = "uint32_t *" }
local UNPACKED_AT_ONCE = 200

---@param body love.Data
---@param letter "d"|"f"|"I4" as for `love.data.unpack`
---@param offset integer bytes
---@param count integer
---@return FlipwireArray
local function array_in(body, letter, offset, count)
  -- Only compiled code reads a pointer faster than a table.
  if has_ffi and jit and jit.status() then
    return ffi.cast(C_TYPES[letter], ffi.cast("uint8_t *", body:getPointer()) + offset)
  end
  local array = {}
  local position = offset + 1
  for first = 0, count - 1, UNPACKED_AT_ONCE do
    local size = math.min(count - first, UNPACKED_AT_ONCE)
    local unpacked = { love.data.unpack("<" .. letter:rep(size), body, position) }
    for index = 1, size do array[first + index - 1] = unpacked[index] end
    position = unpacked[size + 1]
  end
  return array
end

---@alias FlipwireCounts { numbers: integer, points: integer, colors: integer, text: integer }

---@param reader FlipwireReader
---@param mesh FlipwireMesh
---@param counts FlipwireCounts
---@return FlipwireArray keys
---@return integer count
local function read_keys(reader, mesh, counts)
  local keys = {}
  local count = reader:whole(0, reader.left)
  for key = 0, KEY_SIZE * (count - 1), KEY_SIZE do
    keys[key + SECONDS] = reader:between(keys[key - KEY_SIZE + SECONDS] or -math.huge, math.huge)
    keys[key + MOVES] = reader:whole(0, key < KEY_SIZE * (count - 1) and 1 or 0)
    keys[key + IMAGE] = reader:whole(-1, #mesh.images - 1)
    local quads = reader:whole(0, mesh.most_quads)
    check(keys[key - KEY_SIZE + MOVES] ~= 1 or keys[key - KEY_SIZE + QUADS] == quads)
    keys[key + QUADS] = quads
    keys[key + CORNERS] = reader:whole(0, counts.points - 4 * quads)
    keys[key + UVS] = reader:whole(0, counts.points - 4 * quads)
    keys[key + COLORS] = reader:whole(0, counts.colors - 4 * quads)
  end
  return keys, count
end

---@param reader FlipwireReader
---@param mesh FlipwireMesh
---@param counts FlipwireCounts
---@param names string[]
---@return FlipwireMeshClip
local function read_clip(reader, mesh, counts, names)
  local clip = { name = reader:pick(names), duration = reader:between(0, math.huge), is_live = false }
  local loop_start = reader:between(-1, clip.duration)
  clip.loops = loop_start >= 0
  clip.loop_start = math.max(loop_start, 0)
  clip.area = { reader:number(), reader:number(), reader:number(), reader:number() }
  clip.markers = reader:list(function() return { seconds = reader:number(), name = reader:pick(names) } end)
  clip.tracks = reader:list(function()
    local track = { blend = reader:pick(BLENDS), slot = reader:optional(names), anchor = reader:optional(names) }
    track.inside_slots = reader:list(function() return reader:pick(names) end)
    track.keys, track.key_count = read_keys(reader, mesh, counts)
    if track.slot then mesh.slots[track.slot] = true end
    return track
  end)
  return clip
end

---What the code for format 2 builds on. That sets `read_program`, and a player that was exported for format 1 has none.
Mesh.core = {
  BLENDS = BLENDS,
  IDENTITY = IDENTITY,
  QUAD_SIZE = QUAD_SIZE,
  VERTEX_SIZE = VERTEX_SIZE,
  Reader = Reader,
  check = check,
  ---@type (fun(bytes: string, data: FlipwireMesh, names: string[]): FlipwireProgram)?
  read_program = nil,
}

---@param stream string
---@param format integer
---@param counts FlipwireCounts
---@return FlipwireMesh
local function read_body(stream, format, counts)
  local body = love.data.decompress("data", "zlib", stream)
  local points_at = 8 * counts.numbers
  local colors_at = points_at + 8 * counts.points
  local text_at = colors_at + 4 * counts.colors
  local program_at = text_at + counts.text
  local program_bytes = body:getSize() - program_at
  check(program_bytes >= 0 and (program_bytes > 0) == (format == 2))
  local function text(offset, bytes)
    return bytes > 0 and love.data.unpack(("c%d"):format(bytes), body, offset + 1) or ""
  end

  local reader = Reader.new(array_in(body, "d", 0, counts.numbers), 0, counts.numbers)
  local mesh = setmetatable({ body = body, slots = {}, controls = {}, machines = {} }, Mesh)
  mesh.points = array_in(body, "f", points_at, 2 * counts.points)
  mesh.colors = array_in(body, "I4", colors_at, counts.colors)
  mesh.pixel_art = reader:number() == 1
  mesh.most_quads = math.max(reader:whole(0, MAX_QUADS), 1)
  local width = reader:number()
  local height = reader:number()
  local names = reader:list(function()
    local bytes = reader:whole(0, program_at - text_at)
    text_at = text_at + bytes
    return text(text_at - bytes, bytes)
  end)
  mesh.images = reader:list(function()
    return { reader:number() / width, reader:number() / height, reader:number() / width, reader:number() / height }
  end)
  mesh.clips = reader:list(function() return read_clip(reader, mesh, counts, names) end)
  check(reader.left == 0 and text_at == program_at)

  if format == 2 then
    mesh.program = Mesh.core.read_program(text(program_at, program_bytes), mesh, names)
    mesh.controls = mesh.program.controls
    mesh.machines = mesh.program.machines
  end
  check(mesh.clips[1])
  return mesh
end

---@param path string
---@return FlipwireMesh
local function parse(path)
  local file = assert(love.filesystem.read(path))
  assert(#file >= HEADER_BYTES and file:sub(1, 8) == "FLIPMESH", path .. " is not a Flipwire mesh")
  local format, numbers, points, colors, text = love.data.unpack("<I4I4I4I4I4", file, 9)
  local newest = Mesh.core.read_program and 2 or 1
  if format > newest then
    local refusal = "%s has format %d, but this player reads only %d; use the one exported with it"
    error(refusal:format(path, format, newest))
  end
  local counts = { numbers = numbers, points = points, colors = colors, text = text }
  local is_sound, mesh = pcall(read_body, file:sub(HEADER_BYTES + 1), format, counts)
  assert(is_sound, path .. " is damaged")
  return mesh
end

---Loads the data and its atlas. Any number of players can share them.
---@param path string such as "assets/book.flipmesh"
---@return FlipwireMesh
function Mesh.load(path)
  local mesh = parse(path)
  mesh.atlas = love.graphics.newImage((path:gsub("%.[^./]*$", "")) .. ".png")
  mesh.atlas:setFilter(mesh.pixel_art and "nearest" or "linear")
  mesh.path = path
  return mesh
end

---@param name string
---@return FlipwireMeshClip
function Mesh:clip(name)
  for index = 1, #self.clips do
    if self.clips[index].name == name then return self.clips[index] end
  end
  error("the mesh has no clip " .. tostring(name), 3)
end

-- Vertices -----------------------------------------------------------------------------------------------------------

---@param color integer
---@return integer red
---@return integer green
---@return integer blue
---@return integer alpha
local function bytes_of(color)
  local red = color % 0x100
  local two = color % 0x10000
  local three = color % 0x1000000
  -- Where integers have 32 bits, a colour may have been unpacked as a negative number.
  return red, (two - red) / 0x100, (three - two) / 0x10000, (color - three) / 0x1000000 % 0x100
end

---A number this large has no room for a fraction, so adding it rounds.
local ROUNDER = 2 ^ 52

---@param level number
---@return integer
local function to_byte(level)
  if level >= 255 then return 255 end
  return level > 0 and level + ROUNDER - ROUNDER or 0
end

---@param from integer
---@param to integer
---@param share number
---@param tint FlipwireTint
---@return integer
local function mix_colors(from, to, share, tint)
  if from == to and tint.alpha == 1 and tint.red == 1 and tint.green == 1 and tint.blue == 1 then return from end
  local red, green, blue, alpha = bytes_of(from)
  local to_red, to_green, to_blue, to_alpha = bytes_of(to)
  return to_byte((red + (to_red - red) * share) * tint.red)
    + to_byte((green + (to_green - green) * share) * tint.green) * 0x100
    + to_byte((blue + (to_blue - blue) * share) * tint.blue) * 0x10000
    + to_byte((alpha + (to_alpha - alpha) * share) * tint.alpha) * 0x1000000
end

---Stands on the key of a track that shows at some instant.
---@class FlipwireCursor
---@field points FlipwireArray
---@field colors FlipwireArray
---@field keys FlipwireArray
---@field key integer where the key starts
---@field next integer where the one that it moves to does
---@field share number how far it has moved
---@field image integer from 1, or 0 for none
local Cursor = {}
Cursor.__index = Cursor

---@param data FlipwireMesh
---@return FlipwireCursor
function Cursor.new(data)
  local cursor = { points = data.points, colors = data.colors, keys = {}, key = 0, next = 0, share = 0, image = 0 }
  return setmetatable(cursor, Cursor)
end

---@param track FlipwireTrack
---@param time number
---@return integer quads how many the track shows
function Cursor:find(track, time)
  local keys = track.keys
  local key = (track.key_count - 1) * KEY_SIZE
  if key >= 0 and time < keys[key + SECONDS] then
    local low = 0
    local high = track.key_count - 1
    while low < high do
      local middle = floor((low + high) / 2)
      if keys[middle * KEY_SIZE + SECONDS] <= time then low = middle + 1 else high = middle end
    end
    key = (low - 1) * KEY_SIZE
  end
  if key < 0 then return 0 end
  local next = key + KEY_SIZE * keys[key + MOVES]
  self.keys = keys
  self.key = key
  self.next = next
  self.share = next > key and (time - keys[key + SECONDS]) / (keys[next + SECONDS] - keys[key + SECONDS]) or 0
  self.image = keys[key + IMAGE] + 1
  return keys[key + QUADS]
end

---@param vertex integer from 0
---@return number x
---@return number y
function Cursor:corner(vertex)
  local points = self.points
  local from = 2 * (self.keys[self.key + CORNERS] + vertex)
  local to = 2 * (self.keys[self.next + CORNERS] + vertex)
  return points[from] + (points[to] - points[from]) * self.share,
    points[from + 1] + (points[to + 1] - points[from + 1]) * self.share
end

---Writes some of the key's quads.
---@param target FlipwireVertices
---@param at integer where they start in it
---@param first integer from 0
---@param count integer
---@param area FlipwireArea of the texture
---@param matrix FlipwireMatrix
---@param tint FlipwireTint
function Cursor:write(target, at, first, count, area, matrix, tint)
  local floats = target.floats
  local words = target.words
  local points = self.points
  local colors = self.colors
  local keys = self.keys
  local share = self.share
  local corners = 2 * keys[self.key + CORNERS]
  local next_corners = 2 * keys[self.next + CORNERS]
  local uvs = 2 * keys[self.key + UVS]
  local next_uvs = 2 * keys[self.next + UVS]
  local shades = keys[self.key + COLORS]
  local next_shades = keys[self.next + COLORS]
  -- Most vertices have the colour of the one before.
  local from = colors[shades + 4 * first]
  local to = colors[next_shades + 4 * first]
  local color = mix_colors(from, to, share, tint)
  for vertex = 4 * first, 4 * (first + count) - 1 do
    local across = 2 * vertex
    local down = across + 1
    local x = points[corners + across]
    local y = points[corners + down]
    local u = points[uvs + across]
    local v = points[uvs + down]
    if share ~= 0 then
      x = x + (points[next_corners + across] - x) * share
      y = y + (points[next_corners + down] - y) * share
      u = u + (points[next_uvs + across] - u) * share
      v = v + (points[next_uvs + down] - v) * share
    end
    if colors[shades + vertex] ~= from or colors[next_shades + vertex] ~= to then
      from = colors[shades + vertex]
      to = colors[next_shades + vertex]
      color = mix_colors(from, to, share, tint)
    end
    floats[at] = matrix.a * x + matrix.c * y + matrix.x
    floats[at + 1] = matrix.b * x + matrix.d * y + matrix.y
    floats[at + 2] = area[1] + u * area[3]
    floats[at + 3] = area[2] + v * area[4]
    words[at + 4] = color
    at = at + VERTEX_SIZE
  end
end

local VertexPointer = has_ffi and ffi.typeof("struct { float position[2], uv[2]; uint8_t color[4]; } *")

---The vertices that a player fills, and the textures in its slots.
---@class FlipwireSurface: FlipwireVertices
---@field data FlipwireMesh
---@field cursor FlipwireCursor
---@field buffer love.ByteData? with FFI
---@field mesh love.Mesh
---@field replaced table<string, love.Texture>
---@field batches FlipwireBatch[]
---@field batch_count integer
---@field quad_count integer
---@field pose_count integer counts the times that it has been filled
local Surface = {}
Surface.__index = Surface

---@param data FlipwireMesh
---@return FlipwireSurface
function Surface.new(data)
  local surface = { data = data, replaced = {}, batches = {}, batch_count = 0, quad_count = 0, pose_count = 0 }
  surface.cursor = Cursor.new(data)
  if has_ffi then
    surface.buffer = love.data.newByteData(4 * QUAD_SIZE * data.most_quads)
    -- Flat arrays, since a struct's field is an allocation wherever the code is not compiled.
    surface.floats = ffi.cast("float *", surface.buffer:getPointer())
    surface.words = ffi.cast("uint32_t *", surface.floats)
  else
    surface.floats = {}
    surface.words = surface.floats
    for at = 0, QUAD_SIZE * data.most_quads - 1 do surface.floats[at] = 0 end
  end
  local indices = {}
  for at = 0, 6 * data.most_quads - 1 do indices[at + 1] = 4 * floor(at / 6) + TRIANGLES[at % 6 + 1] end
  surface.mesh = love.graphics.newMesh(4 * data.most_quads, "triangles", "stream")
  surface.mesh:setVertexMap(indices)
  return setmetatable(surface, Surface)
end

function Surface:clear()
  self.batch_count = 0
  self.quad_count = 0
  self.pose_count = self.pose_count + 1
end

---What the track under the cursor shows, if anything.
---@param track FlipwireTrack
---@return FlipwireArea? area
---@return love.Texture texture
function Surface:skin_of(track)
  local inside_slots = track.inside_slots
  if inside_slots[1] then
    for index = 1, #inside_slots do
      if self.replaced[inside_slots[index]] then return nil, self.data.atlas end
    end
  end
  local replacement = track.slot and self.replaced[track.slot]
  if replacement then return WHOLE_TEXTURE, replacement end
  return self.data.images[self.cursor.image], self.data.atlas
end

---Makes room for quads.
---@param count integer
---@param texture love.Texture
---@param blend love.BlendMode
---@return integer at where they start among the vertices
function Surface:reserve(count, texture, blend)
  local first = self.quad_count
  if first + count > self.data.most_quads then error(self.data.path .. " is damaged", 0) end
  local batch = self.batches[self.batch_count]
  if not batch or batch.texture ~= texture or batch.blend ~= blend then
    self.batch_count = self.batch_count + 1
    batch = self.batches[self.batch_count] or {}
    self.batches[self.batch_count] = batch
    batch.texture = texture
    batch.blend = blend
    batch.first = first
    batch.count = 0
  end
  batch.count = batch.count + count
  self.quad_count = first + count
  return QUAD_SIZE * first
end

---Hands the vertices to LÖVE.
function Surface:upload()
  local mesh = self.mesh
  if self.buffer then return mesh:setVertices(self.buffer, 1, 4 * self.quad_count) end
  local floats = self.floats
  local set_vertex = mesh.setVertex
  local color, red, green, blue, alpha
  for vertex = 1, 4 * self.quad_count do
    local at = VERTEX_SIZE * (vertex - 1)
    if floats[at + 4] ~= color then
      color = floats[at + 4]
      red, green, blue, alpha = bytes_of(color)
    end
    set_vertex(mesh, vertex, floats[at], floats[at + 1], floats[at + 2], floats[at + 3],
      red / 255, green / 255, blue / 255, alpha / 255)
  end
end

-- Playing ------------------------------------------------------------------------------------------------------------

---@class FlipwirePlayer
---@field clip FlipwireMeshClip
---@field time number seconds into the clip; change it with `seek`. A live one's never come round
---@field speed number 1 is normal, and below 0 plays backwards
---@field paused boolean
---@field loop boolean whether the clip repeats; `play` sets it as the clip was made
---@field finished boolean whether the clip has played out, with nothing queued
---@field controls FlipwireControl[]
---@field on_marker fun(name: string)? called once each time that a marker is crossed
---@field on_state fun(node: string, state: string)? called when a machine enters a state, or begins in one
---@field batches FlipwireBatch[] quads that can be drawn in one call, as `pose` left them
---@field vertices ffi.cdata*? with FFI, four for each quad, each with a `position`, a `uv` and a `color`
---@field package data FlipwireMesh
---@field package surface FlipwireSurface
---@field package live FlipwireLivePlayer? the part that runs operations, if the file has any
---@field package has_operations boolean whether they draw this clip
---@field package is_fresh boolean whether the markers at this very instant are still to be heard
---@field package has_wrapped boolean whether it has come round and not moved since, so turning back crosses nothing
---@field package jumps integer counted, to notice one that a marker's handler makes
---@field package queued FlipwireMeshClip[]
---@field package buffer love.ByteData?
---@field package mesh love.Mesh
local Player = {}
Player.__index = Player

---@param clip string? by default the first
---@return FlipwirePlayer player one that has started to play the clip
function Mesh:player(clip)
  local surface = Surface.new(self)
  local player = {
    data = self,
    controls = self.controls,
    speed = 1,
    jumps = 0,
    queued = {},
    surface = surface,
    batches = surface.batches,
    buffer = surface.buffer,
    mesh = surface.mesh,
    vertices = has_ffi and ffi.cast(VertexPointer, surface.floats) or nil,
    live = self.program and self.program:player(surface),
  }
  setmetatable(player, Player):play(clip or self.clips[1].name)
  return player
end

---@param player FlipwirePlayer
---@param seconds number
local function jump(player, seconds)
  local duration = player.clip.duration
  local loop_start = player.clip.loop_start
  if player.loop and seconds > duration and duration > loop_start then
    seconds = loop_start + (seconds - loop_start) % (duration - loop_start)
  end
  player.time = seconds > 0 and math.min(seconds, duration) or 0
  player.is_fresh = false
  player.has_wrapped = false
  player.finished = false
  player.jumps = player.jumps + 1
end

---@param player FlipwirePlayer
---@param clip FlipwireMeshClip
---@param is_forward boolean
local function start(player, clip, is_forward)
  player.clip = clip
  player.loop = clip.loops
  player.has_operations = player.live ~= nil and player.live:start(clip)
  jump(player, (is_forward or clip.is_live) and 0 or clip.duration)
  player.is_fresh = true
end

---Moves on and tells of each marker.
---@param player FlipwirePlayer
---@param to number
---@return boolean arrived false if a handler has paused or jumped
local function travel(player, to)
  local markers = player.clip.markers
  local from = player.time
  local is_fresh = player.is_fresh
  local is_backward = to < from
  local was_paused = player.paused
  local jumps = player.jumps + 1
  player.is_fresh = false
  player.has_wrapped = player.has_wrapped and to == from
  player.jumps = jumps
  for step = 1, player.on_marker and #markers or 0 do
    local marker = markers[is_backward and #markers + 1 - step or step]
    local at = marker.seconds
    if math.min(from, to) <= at and at <= math.max(from, to) and (at ~= from or is_fresh) then
      player.time = at
      player.on_marker(marker.name)
      if jumps ~= player.jumps then return false end
      if player.paused and not was_paused then to = at end
    end
  end
  player.time = to
  return player.paused == was_paused
end

---@param player FlipwirePlayer
local function refuse_live(player)
  if player.clip.is_live then error("the clip " .. player.clip.name .. " is live, and cannot be sought", 3) end
end

---Sets a control. Changes apply together, when the player is next updated or read.
---A vec2 is `x, y` and a colour `r, g, b, a` from 0 to 1, as arguments or in a table.
---@param name string
---@param value number|boolean|number[]
---@param second number?
---@param third number?
---@param fourth number?
function Player:set(name, value, second, third, fourth)
  if not self.live then error("the mesh has no control " .. tostring(name), 2) end
  self.live:input(name):set(value, second, third, fourth)
end

---Fires a trigger.
---@param name string
function Player:fire(name)
  if not self.live then error("the mesh has no control " .. tostring(name), 2) end
  self.live:input(name):fire()
end

---The current state of the `states` node with this id, if that is part of the clip.
---@param node string
---@return string?
function Player:state(node)
  if not self.live then error("the mesh has no machine " .. tostring(node), 2) end
  local state = self.live:state(node)
  return state
end

---Starts a clip, from its end if the speed is below 0, and forgets any that were queued.
---@param name string
function Player:play(name)
  start(self, self.data:clip(name), self.speed >= 0)
  for index = #self.queued, 1, -1 do self.queued[index] = nil end
  self.paused = false
end

---Plays a clip once those before it have ended or, if they loop, come round.
---@param name string
function Player:queue(name)
  table.insert(self.queued, self.data:clip(name))
  self.finished = false
end

---Jumps to an instant, and no marker is heard.
---@param seconds number
function Player:seek(seconds)
  refuse_live(self)
  jump(self, seconds)
end

---@return number share from 0 to 1, and always 0 in a live clip
function Player:progress()
  return not self.clip.is_live and self.clip.duration > 0 and self.time / self.clip.duration or 0
end

---Pauses at a share of the clip. The markers on the way are heard.
---@param share number
function Player:set_progress(share)
  refuse_live(self)
  self.paused = true
  self.finished = false
  travel(self, (share > 0 and math.min(share, 1) or 0) * self.clip.duration)
end

---Plays a live clip on, at most to where a queued one takes over.
---@param player FlipwirePlayer
---@param left number seconds
---@return number? left what remains for the next clip
local function run_live(player, left)
  local live = player.live
  local way = player.queued[1] and math.min(left, live:seconds_left()) or left
  if not live:advance(way, player) then return nil end
  player.finished = not player.queued[1] and live:seconds_left() == 0
  if way == left or player.paused then return nil end
  start(player, table.remove(player.queued, 1), true)
  return left - way
end

---Plays any other clip on, at most to where it ends or comes round.
---@param player FlipwirePlayer
---@param left number seconds
---@param is_forward boolean
---@return number? left what remains for the next round or clip
local function run_fixed(player, left, is_forward)
  local from = player.time
  local duration = player.clip.duration
  local loop_start = player.clip.loop_start
  local wraps = player.loop and duration - loop_start >= MIN_PERIOD_SECONDS and (is_forward or from >= loop_start)
  local edge = is_forward and duration or wraps and loop_start or 0
  local to = is_forward and math.min(from + left, edge) or math.max(from + left, edge)
  player.finished = false
  if not travel(player, to) or to ~= edge then return nil end
  if player.queued[1] then
    start(player, table.remove(player.queued, 1), is_forward)
  elseif wraps and player.loop then
    player.time = is_forward and loop_start or duration
    player.is_fresh = not player.has_wrapped
    player.has_wrapped = true
  else
    player.finished = true
    return nil
  end
  return is_forward and math.max(left - (to - from), 0) or math.min(left - (to - from), 0)
end

---@param dt number seconds
function Player:update(dt)
  ---@type number?
  local left = dt * self.speed
  local is_finite = left - left == 0
  if self.paused or not is_finite or (left == 0 and not self.clip.is_live) then return end
  local is_forward = left >= 0
  repeat
    if self.clip.is_live then left = run_live(self, left) else left = run_fixed(self, left, is_forward) end
  until not left
end

---Shows a texture in place of a slot's own picture, or with none that picture again.
---@param slot string
---@param texture love.Texture?
function Player:replace(slot, texture)
  if not self.data.slots[slot] then error("the mesh has no slot " .. tostring(slot), 2) end
  self.surface.replaced[slot] = texture
end

---An anchor now, in pixels from the pivot; nothing if it does not show.
---@param name string
---@return number? x
---@return number? y
---@return number? radians
function Player:anchor(name)
  if self.has_operations then return self.live:anchor(name, self.time) end
  local tracks = self.clip.tracks
  local cursor = self.surface.cursor
  for index = 1, #tracks do
    if tracks[index].anchor == name and cursor:find(tracks[index], self.time) > 0 then
      local x, y = cursor:corner(0)
      local ahead_x, ahead_y = cursor:corner(1)
      return x, y, math.atan2(ahead_y - y, ahead_x - x)
    end
  end
end

---@param surface FlipwireSurface
---@param tracks FlipwireTrack[]
---@param time number
local function draw_tracks(surface, tracks, time)
  local cursor = surface.cursor
  for index = 1, #tracks do
    local track = tracks[index]
    local quads = cursor:find(track, time)
    if quads > 0 then
      local area, texture = surface:skin_of(track)
      if area then
        cursor:write(surface, surface:reserve(quads, texture, track.blend), 0, quads, area, IDENTITY, WHITE)
      end
    end
  end
end

---Fills the vertices and the batches with what shows now.
---@return integer count of batches
function Player:pose()
  self.surface:clear()
  if self.has_operations then self.live:pose(self.time) else draw_tracks(self.surface, self.clip.tracks, self.time) end
  return self.surface.batch_count
end

---A vertex as `pose` left it, with or without FFI. A quad has four, and its triangles are 0 1 2 and 0 2 3.
---@param index integer from 0
---@return number x
---@return number y
---@return number u
---@return number v
---@return integer red from 0 to 255, as are the rest
---@return integer green
---@return integer blue
---@return integer alpha
function Player:vertex(index)
  local surface = self.surface
  local is_posed = index >= 0 and index < 4 * surface.quad_count and index == floor(index)
  if not is_posed then error("the pose has no vertex " .. tostring(index), 2) end
  local floats = surface.floats
  local at = VERTEX_SIZE * index
  return floats[at], floats[at + 1], floats[at + 2], floats[at + 3], bytes_of(surface.words[at + 4])
end

-- LÖVE's own multiply and screen ignore alpha.
local FADED = "vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {"
  .. "color *= Texel(image, uv); return vec4(mix(vec3(%d), color.rgb, color.a), %s); }"
local SHADER_CODE = { multiply = FADED:format(1, "1.0"), screen = FADED:format(0, "color.a") }
---@type table<string, love.Shader>
local shaders = {}

---Draws in a blend of its own, and leaves the game's as it was.
---@param blend love.BlendMode
---@param ... any as for `love.graphics.draw`
local function draw_blended(blend, ...)
  local shader = love.graphics.getShader()
  local mode, alpha_mode = love.graphics.getBlendMode()
  local code = SHADER_CODE[blend]
  if code then
    shaders[blend] = shaders[blend] or love.graphics.newShader(code)
    love.graphics.setShader(shaders[blend])
  end
  love.graphics.setBlendMode(blend, code and "premultiplied" or "alphamultiply")
  love.graphics.draw(...)
  love.graphics.setShader(shader)
  love.graphics.setBlendMode(mode, alpha_mode)
end

---Draws with the pivot at (x, y). It takes the same further arguments as `love.graphics.draw`.
---@param x number?
---@param y number?
---@param ... number
function Player:draw(x, y, ...)
  local count = self:pose()
  if count > 0 then self.surface:upload() end
  for index = 1, count do
    local batch = self.batches[index]
    self.mesh:setTexture(batch.texture)
    self.mesh:setDrawRange(6 * batch.first + 1, 6 * batch.count)
    if batch.blend == "alpha" then
      love.graphics.draw(self.mesh, x or 0, y or 0, ...)
    else
      draw_blended(batch.blend, self.mesh, x or 0, y or 0, ...)
    end
  end
end

return Mesh
