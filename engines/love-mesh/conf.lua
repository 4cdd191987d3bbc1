function love.conf(settings)
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
