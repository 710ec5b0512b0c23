function love.conf(settings)
  settings.modules.audio = false
  settings.modules.joystick = false
  settings.window.width, settings.window.height = 64, 64
end
