-- The sprite scene in a SpriteBatch: love FOLDER IMAGE SPRITES FRAMES. It prints its frames a second.

function love.run()
  local file = assert(io.open(arg[2], "rb"))
  local image = love.graphics.newImage(love.filesystem.newFileData(file:read("*a"), "sprite.png"))
  local count, frames, random = tonumber(arg[3]), tonumber(arg[4]), love.math.random
  local batch, canvas = love.graphics.newSpriteBatch(image, count, "stream"), love.graphics.newCanvas(1280, 720)
  local ways = {}
  for index = 1, count do
    ways[index] = { random() * 1280, random() * 720, random() * 1280, random() * 720, random() * 7, random() * 7 }
  end
  local function draw(share)
    batch:clear()
    batch:setColor(1, 1, 1, 0.5)
    for _, way in ipairs(ways) do
      local x, y = way[1] + (way[3] - way[1]) * share, way[2] + (way[4] - way[2]) * share
      batch:add(x, y, way[5] + (way[6] - way[5]) * share, 1, 1, 8, 8)
    end
    love.graphics.setCanvas(canvas)
    love.graphics.clear(0, 0, 0, 1)
    love.graphics.draw(batch)
    love.graphics.setCanvas()
    love.graphics.present()
  end

  draw(0)
  canvas:newImageData()
  local start = love.timer.getTime()
  for frame = 0, frames - 1 do draw(frame / frames) end
  -- Reading the last frame waits for all that the driver has queued.
  canvas:newImageData()
  print(frames / (love.timer.getTime() - start))
  return function() return 0 end
end
