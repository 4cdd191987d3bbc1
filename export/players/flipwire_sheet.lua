-- Plays a sprite sheet that Flipwire exported for LÖVE. Each export rewrites this file.

---@class FlipwireFrame
---@field image integer
---@field rect integer[] x, y, width and height in its image
---@field offset integer[] where that lies in the untrimmed frame
---@field duration number seconds
---@field markers string[]?
---@field anchors table<string, number[]>? x and y from the pivot, and degrees
---@field quad love.Quad

---@class FlipwireClip
---@field loop boolean
---@field next string? the loop that an intro leads into
---@field size integer[]
---@field pivot number[]
---@field frames FlipwireFrame[]

---@class FlipwireSheet
---@field clips table<string, FlipwireClip>
---@field images love.Image[]
local Sheet = {}
Sheet.__index = Sheet

---@class FlipwireSprite
---@field sheet FlipwireSheet
---@field clip string the name of the clip that shows
---@field frame integer counted from 1
---@field speed number 1 is normal, and 0 is paused
---@field finished boolean whether a clip that does not loop has played out
---@field on_marker fun(name: string)? called during `update`, once for each marker that is reached
---@field private elapsed number seconds into the frame
---@field private announced boolean
local Sprite = {}
Sprite.__index = Sprite

local FORMAT = 1
-- Keeps rounding error from showing a frame for one update too many.
local SLACK = 1e-9

---Loads the table and its images. Any number of sprites can share them.
---@param path string such as "assets/coin.lua"
---@return FlipwireSheet
function Sheet.load(path)
  local data = assert(love.filesystem.load(path))()
  assert(data.format == FORMAT, path .. " needs the flipwire_sheet.lua that was exported with it")
  local folder = path:match("^(.*/)") or ""
  local images = {}
  for index, name in ipairs(data.images) do
    images[index] = love.graphics.newImage(folder .. name)
    images[index]:setFilter(data.pixel_art and "nearest" or "linear")
  end
  for _, clip in pairs(data.clips) do
    for _, frame in ipairs(clip.frames) do
      -- Plain `getDimensions` is halved for an image whose name ends in "@2x".
      local width, height = images[frame.image]:getPixelDimensions()
      frame.quad = love.graphics.newQuad(frame.rect[1], frame.rect[2], frame.rect[3], frame.rect[4], width, height)
    end
  end
  return setmetatable({ clips = data.clips, images = images }, Sheet)
end

---@param clip string
---@return FlipwireSprite sprite one that has started to play the clip
function Sheet:sprite(clip)
  local sprite = setmetatable({ sheet = self, speed = 1 }, Sprite)
  sprite:play(clip)
  return sprite
end

---Starts a clip from its first frame. An intro runs on into its loop.
---@param clip string
function Sprite:play(clip)
  if not self.sheet.clips[clip] then
    error("the sheet has no clip " .. tostring(clip), 2)
  end
  self.clip = clip
  self.frame = 1
  self.elapsed = 0
  self.finished = false
  self.announced = false
end

---@param dt number seconds
function Sprite:update(dt)
  local seconds = dt * self.speed
  if seconds > 0 and seconds < math.huge then self.elapsed = self.elapsed + seconds end
  while not self.finished do
    local clip = self.sheet.clips[self.clip]
    local frame = clip.frames[self.frame]
    if not self.announced then
      -- The handler may start another clip, so look again afterwards.
      self.announced = true
      for index = 1, self.on_marker and frame.markers and #frame.markers or 0 do
        self.on_marker(frame.markers[index])
      end
    elseif self.elapsed + SLACK < frame.duration then
      break
    elseif self.frame < #clip.frames or clip.loop or clip.next then
      self.clip = self.frame == #clip.frames and clip.next or self.clip
      self.frame = self.frame % #clip.frames + 1
      self.elapsed = self.elapsed - frame.duration
      self.announced = false
    else
      self.finished = true
    end
  end
end

---Draws with the pivot at (x, y). A negative scale mirrors about it.
---@param x number
---@param y number
---@param radians number?
---@param scale_x number?
---@param scale_y number?
function Sprite:draw(x, y, radians, scale_x, scale_y)
  local clip = self.sheet.clips[self.clip]
  local frame = clip.frames[self.frame]
  local origin_x = clip.pivot[1] - frame.offset[1]
  local origin_y = clip.pivot[2] - frame.offset[2]
  love.graphics.draw(self.sheet.images[frame.image], frame.quad, x, y, radians, scale_x, scale_y, origin_x, origin_y)
end

---An anchor of the frame that shows, from the pivot; nothing if the frame lacks it.
---@param name string
---@return number? x
---@return number? y
---@return number? radians
function Sprite:anchor(name)
  local anchors = self.sheet.clips[self.clip].frames[self.frame].anchors
  local anchor = anchors and anchors[name]
  if anchor then
    return anchor[1], anchor[2], math.rad(anchor[3])
  end
end

return Sheet
