-- Plays a mesh that Flipwire exported, in LÖVE 11. Each export rewrites this file.

local ffi = require("ffi")

---@class FlipwireTrack
---@field blend love.BlendMode
---@field slot string?
---@field anchor string?
---@field inside_slots string[]
---@field key_count integer
---@field keys ffi.cdata* rows of numbers

---@class FlipwireMeshClip
---@field name string
---@field duration number seconds; of a loop, its intro and one period
---@field loops boolean
---@field loop_start number
---@field area number[] the canvas's left, top, width and height, in pixels from the pivot
---@field markers { seconds: number, name: string }[]
---@field tracks FlipwireTrack[]

---@class FlipwireMesh
---@field clips FlipwireMeshClip[]
---@field slots table<string, true>
---@field atlas love.Image
---@field package body love.Data keeps the memory that the pointers lead into
---@field package most_quads integer
---@field package images number[][] left, top, width and height, in shares of the atlas
---@field package points ffi.cdata*
---@field package colors ffi.cdata*
local Mesh = {}
Mesh.__index = Mesh

---@class FlipwirePlayer
---@field clip FlipwireMeshClip
---@field time number seconds into the clip; change it with `seek`
---@field speed number 1 is normal, and below 0 plays backwards
---@field paused boolean
---@field loop boolean whether the clip repeats; `play` sets it as the clip was made
---@field finished boolean whether the clip has played out, with nothing queued
---@field on_marker fun(name: string)? called once each time that a marker is crossed
---@field package data FlipwireMesh
---@field package is_fresh boolean whether the markers at this very instant are still to be heard
---@field package has_wrapped boolean whether it has come round and not moved since, so turning back crosses nothing
---@field package jumps integer counted, to notice one that a marker's handler makes
---@field package queued FlipwireMeshClip[]
---@field package replaced table<string, love.Texture>
---@field package buffer love.ByteData
---@field package vertices ffi.cdata*
---@field package mesh love.Mesh
---@field package batches { texture: love.Texture, blend: love.BlendMode, first: integer, count: integer }[]
local Player = {}
Player.__index = Player

local FORMAT, HEADER_BYTES = 1, 28
local BLENDS = { [0] = "alpha", "add", "multiply", "screen" }
local SECONDS, MOVES, IMAGE, QUADS, CORNERS, UVS, COLORS, KEY_SIZE = 0, 1, 2, 3, 4, 5, 6, 7
local TRIANGLES, WHOLE = { 1, 2, 3, 1, 3, 4 }, { 0, 0, 1, 1 }
local Vertex = ffi.typeof("struct { float position[2], uv[2]; uint8_t color[4]; }")

-- LÖVE's own multiply and screen ignore alpha.
local FADED = "vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {"
  .. "color *= Texel(image, uv); return vec4(mix(vec3(%d), color.rgb, color.a), %s); }"
local SHADER_CODE = { multiply = FADED:format(1, "1.0"), screen = FADED:format(0, "color.a") }
---@type table<string, love.Shader>
local shaders = {}

---@param path string
---@return FlipwireMesh
local function parse(path)
  local file = assert(love.filesystem.read(path))
  assert(#file >= HEADER_BYTES and file:sub(1, 8) == "FLIPMESH", path .. " is not a Flipwire mesh")
  local format, number_count, point_count, color_count = love.data.unpack("<I4I4I4I4", file, 9)
  if format > FORMAT then
    local text = "%s has format %d, but this player reads only %d; use the one exported with it"
    error(text:format(path, format, FORMAT))
  end
  local is_whole, body = pcall(love.data.decompress, "data", "zlib", file:sub(HEADER_BYTES + 1))
  assert(is_whole, path .. " is damaged")
  local numbers = ffi.cast("double *", body:getPointer())
  local mesh = { body = body, points = ffi.cast("float *", numbers + number_count), slots = {} }
  mesh.colors = ffi.cast("uint8_t *", mesh.points + 2 * point_count)

  local text, names = mesh.colors + 4 * color_count, nil
  local function number()
    numbers = numbers + 1
    return numbers[-1]
  end
  local function list(item)
    local items = {}
    for index = 1, number() do items[index] = item() end
    return items
  end
  local function name() return names[number() + 1] end
  local function track()
    local own = { blend = BLENDS[number()], slot = name(), anchor = name(), inside_slots = list(name) }
    own.key_count = number()
    own.keys, numbers = numbers, numbers + KEY_SIZE * own.key_count
    if own.slot then mesh.slots[own.slot] = true end
    return own
  end

  mesh.pixel_art, mesh.most_quads = number() == 1, math.max(number(), 1)
  local width, height = number(), number()
  names = list(function()
    local length = number()
    text = text + length
    return ffi.string(text - length, length)
  end)
  mesh.images = list(function() return { number() / width, number() / height, number() / width, number() / height } end)
  mesh.clips = list(function()
    local clip = { name = name(), duration = number(), loop_start = number() }
    clip.loops, clip.loop_start = clip.loop_start >= 0, math.max(clip.loop_start, 0)
    clip.area = { number(), number(), number(), number() }
    clip.markers = list(function() return { seconds = number(), name = name() } end)
    clip.tracks = list(track)
    return clip
  end)
  return setmetatable(mesh, Mesh)
end

---Loads the data and its atlas. Any number of players can share them.
---@param path string such as "assets/book.flipmesh"
---@return FlipwireMesh
function Mesh.load(path)
  local mesh = parse(path)
  mesh.atlas = love.graphics.newImage((path:gsub("%.[^./]*$", "")) .. ".png")
  mesh.atlas:setFilter(mesh.pixel_art and "nearest" or "linear")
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

---@param clip string? by default the first
---@return FlipwirePlayer player one that has started to play the clip
function Mesh:player(clip)
  local player = { data = self, speed = 1, jumps = 0, replaced = {}, batches = {} }
  player.buffer = love.data.newByteData(4 * self.most_quads * ffi.sizeof(Vertex))
  player.vertices = ffi.cast(ffi.typeof("$ *", Vertex), player.buffer:getPointer())
  player.mesh = love.graphics.newMesh(4 * self.most_quads, "triangles", "stream")
  local indices = {}
  for at = 0, 6 * self.most_quads - 1 do indices[at + 1] = 4 * math.floor(at / 6) + TRIANGLES[at % 6 + 1] end
  player.mesh:setVertexMap(indices)
  setmetatable(player, Player):play(clip or self.clips[1].name)
  return player
end

---@param player FlipwirePlayer
---@param clip FlipwireMeshClip
---@param is_forward boolean
local function start(player, clip, is_forward)
  player.clip, player.loop = clip, clip.loops
  player:seek(is_forward and 0 or clip.duration)
  player.is_fresh = true
end

---Moves on and tells of each marker.
---@param player FlipwirePlayer
---@param to number
---@return boolean arrived false if a handler has paused or jumped
local function travel(player, to)
  local markers, from, is_fresh, jumps = player.clip.markers, player.time, player.is_fresh, player.jumps + 1
  local is_backward, was_paused = to < from, player.paused
  player.is_fresh, player.has_wrapped, player.jumps = false, player.has_wrapped and to == from, jumps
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

---Starts a clip, from its end if the speed is below 0, and forgets any that were queued.
---@param name string
function Player:play(name)
  start(self, self.data:clip(name), self.speed >= 0)
  self.queued, self.paused = {}, false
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
  local duration, loop_start = self.clip.duration, self.clip.loop_start
  if self.loop and seconds > duration and duration > loop_start then
    seconds = loop_start + (seconds - loop_start) % (duration - loop_start)
  end
  self.time = math.min(math.max(seconds, 0), duration)
  self.is_fresh, self.has_wrapped, self.finished, self.jumps = false, false, false, self.jumps + 1
end

---@return number share from 0 to 1
function Player:progress()
  return self.clip.duration > 0 and self.time / self.clip.duration or 0
end

---Pauses at a share of the clip. The markers on the way are heard.
---@param share number
function Player:set_progress(share)
  self.paused, self.finished = true, false
  travel(self, math.min(math.max(share, 0), 1) * self.clip.duration)
end

---@param dt number seconds
function Player:update(dt)
  local left = dt * self.speed
  if self.paused or left == 0 or left - left ~= 0 then return end
  local is_forward = left > 0
  local nearer, further = is_forward and math.min or math.max, is_forward and math.max or math.min
  while true do
    local from, duration, loop_start = self.time, self.clip.duration, self.clip.loop_start
    local wraps = self.loop and duration > loop_start and (is_forward or from >= loop_start)
    local edge = is_forward and duration or wraps and loop_start or 0
    local to = nearer(from + left, edge)
    self.finished = false
    if not travel(self, to) or to ~= edge then return end
    left = further(left - (to - from), 0)
    if self.queued[1] then
      start(self, table.remove(self.queued, 1), is_forward)
    elseif wraps and self.loop then
      self.time, self.is_fresh, self.has_wrapped = is_forward and loop_start or duration, not self.has_wrapped, true
    else
      self.finished = true
      return
    end
  end
end

---Shows a texture in place of a slot's own picture, or with none that picture again.
---@param slot string
---@param texture love.Texture?
function Player:replace(slot, texture)
  if not self.data.slots[slot] then error("the mesh has no slot " .. tostring(slot), 2) end
  self.replaced[slot] = texture
end

---Nothing if the track shows nothing.
---@param track FlipwireTrack
---@param time number
---@return integer? key where the key that shows starts
---@return integer next where the one that it moves to does
---@return number share how far it has moved
local function locate(track, time)
  local keys, low, high = track.keys, 0, track.key_count
  while low < high do
    local middle = math.floor((low + high) / 2)
    if keys[middle * KEY_SIZE + SECONDS] <= time then low = middle + 1 else high = middle end
  end
  local key = (low - 1) * KEY_SIZE
  if low == 0 or keys[key + QUADS] == 0 then return nil, 0, 0 end
  if keys[key + MOVES] == 0 then return key, key, 0 end
  return key, key + KEY_SIZE, (time - keys[key + SECONDS]) / (keys[key + KEY_SIZE + SECONDS] - keys[key + SECONDS])
end

---@param numbers ffi.cdata*
---@param from integer
---@param to integer
---@param share number
---@return number
local function mix(numbers, from, to, share)
  return numbers[from] + (numbers[to] - numbers[from]) * share
end

---An anchor now, in pixels from the pivot; nothing if it does not show.
---@param name string
---@return number? x
---@return number? y
---@return number? radians
function Player:anchor(name)
  local tracks, points = self.clip.tracks, self.data.points
  for index = 1, #tracks do
    if tracks[index].anchor == name then
      local key, next, share = locate(tracks[index], self.time)
      if key then
        local from, to = 2 * tracks[index].keys[key + CORNERS], 2 * tracks[index].keys[next + CORNERS]
        local x, y = mix(points, from, to, share), mix(points, from + 1, to + 1, share)
        return x, y, math.atan2(mix(points, from + 3, to + 3, share) - y, mix(points, from + 2, to + 2, share) - x)
      end
    end
  end
end

---Writes a track's vertices after those of `quads` others.
---@param player FlipwirePlayer
---@param track FlipwireTrack
---@param quads integer
---@return integer count how many quads it shows
local function write(player, track, quads)
  for index = 1, #track.inside_slots do
    if player.replaced[track.inside_slots[index]] then return 0 end
  end
  local keys, data, key, next, share = track.keys, player.data, locate(track, player.time)
  local area = key and (player.replaced[track.slot] and WHOLE or data.images[keys[key + IMAGE] + 1])
  if not area then return 0 end
  for vertex = 0, 4 * keys[key + QUADS] - 1 do
    local out = 4 * quads + vertex
    for axis = 0, 1 do
      local at = 2 * vertex + axis
      local uv = mix(data.points, 2 * keys[key + UVS] + at, 2 * keys[next + UVS] + at, share)
      player.vertices[out].uv[axis] = area[axis + 1] + uv * area[axis + 3]
      player.vertices[out].position[axis] =
        mix(data.points, 2 * keys[key + CORNERS] + at, 2 * keys[next + CORNERS] + at, share)
    end
    for channel = 0, 3 do
      local at = 4 * vertex + channel
      player.vertices[out].color[channel] =
        mix(data.colors, 4 * keys[key + COLORS] + at, 4 * keys[next + COLORS] + at, share) + 0.5
    end
  end
  return keys[key + QUADS]
end

---Fills the vertices and the batches with what shows now.
---@return integer count of batches
function Player:pose()
  local tracks, quads, count, batch = self.clip.tracks, 0, 0, nil
  for index = 1, #tracks do
    local track = tracks[index]
    local added, texture = write(self, track, quads), self.replaced[track.slot] or self.data.atlas
    if added > 0 then
      if not batch or batch.texture ~= texture or batch.blend ~= track.blend then
        count = count + 1
        batch = self.batches[count] or {}
        self.batches[count] = batch
        batch.texture, batch.blend, batch.first, batch.count = texture, track.blend, quads, 0
      end
      batch.count, quads = batch.count + added, quads + added
    end
  end
  return count
end

---Draws with the pivot at (x, y). It takes the same further arguments as `love.graphics.draw`.
---@param x number?
---@param y number?
---@param ... number
function Player:draw(x, y, ...)
  local count, shader, mode, alpha_mode = self:pose(), love.graphics.getShader(), love.graphics.getBlendMode()
  self.mesh:setVertices(self.buffer)
  for index = 1, count do
    local batch = self.batches[index]
    local code = SHADER_CODE[batch.blend]
    shaders[batch.blend] = shaders[batch.blend] or code and love.graphics.newShader(code)
    love.graphics.setShader(shaders[batch.blend] or shader)
    if batch.blend == "alpha" then
      love.graphics.setBlendMode(mode, alpha_mode)
    else
      love.graphics.setBlendMode(batch.blend, code and "premultiplied" or "alphamultiply")
    end
    self.mesh:setTexture(batch.texture)
    self.mesh:setDrawRange(6 * batch.first + 1, 6 * batch.count)
    love.graphics.draw(self.mesh, x or 0, y or 0, ...)
  end
  love.graphics.setShader(shader)
  love.graphics.setBlendMode(mode, alpha_mode)
end

return Mesh
