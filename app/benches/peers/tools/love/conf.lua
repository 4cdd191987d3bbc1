function love.conf(settings)
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
  settings.window.vsync = 0
end
