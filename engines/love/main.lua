-- Steps the manual's LÖVE game by hand: love FOLDER TICKS_PER_SECOND SCALE_X TICKS...

function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

local heard = {}
_G.play_sound = function(name) table.insert(heard, name) end
local muzzle = require("game")

local function save(name, content)
  local file = assert(io.open(love.filesystem.getSource() .. "/" .. name, "wb"))
  file:write(content)
  file:close()
end

function love.run()
  local rate, scale_x, steps = tonumber(arg[2]), tonumber(arg[3]), { unpack(arg, 4) }
  local canvas, lines = love.graphics.newCanvas(64, 64), {}
  for step, ticks in ipairs(steps) do
    love.update(tonumber(ticks) / rate)
    canvas:renderTo(function()
      love.graphics.clear(0x20 / 255, 0x40 / 255, 0x60 / 255)
      love.graphics.replaceTransform(love.math.newTransform(32, 0, 0, scale_x, 1, 32, 0))
      love.draw()
    end)
    save((step - 1) .. ".png", canvas:newImageData():encode("png"):getString())
    local x, y = muzzle()
    table.insert(lines, table.concat({ x or 0, y or 0, unpack(heard) }, "\t"))
    heard = {}
  end
  save("log.txt", table.concat(lines, "\n"))
  return function() return 0 end
end
