function love.conf(settings)
  settings.window = nil -- main.lua opens it
  settings.modules.audio = false
end
