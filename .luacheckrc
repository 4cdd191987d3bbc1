std = "luajit+love"

-- It gives the game's own loop a fixed step.
files["engines/love-game"] = { globals = { "love.timer.step" } }
