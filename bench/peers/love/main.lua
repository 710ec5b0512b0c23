-- The nearest that LÖVE's ParticleSystem comes to the workloads. It has no custom update, so bounce only falls and
-- swirl only circles one point, in two dimensions. It also blends each particle's size and colour, which they do not.
local forces = {}

function forces.bounce(system)
  system:setLinearAcceleration(0, 9.8)
end

function forces.swirl(system)
  system:setRadialAcceleration(-1)
  system:setTangentialAcceleration(1)
  system:setLinearDamping(0.1)
end

function love.load(arguments)
  local count = assert(io.open(arguments[3], "rb")):seek("end") / 48
  local system = love.graphics.newParticleSystem(love.graphics.newCanvas(1, 1), count)
  system:setParticleLifetime(1e6)
  system:setEmissionArea("uniform", 4, 4)
  system:setSpeed(-5, 5)
  forces[arguments[1]](system)
  system:emit(count)
  system:update(1 / 60)

  local before = love.timer.getTime()
  for _ = 1, tonumber(arguments[2]) do system:update(1 / 60) end
  local seconds = love.timer.getTime() - before
  assert(system:getCount() == count)
  print(seconds * 1e9)
  love.event.quit()
end

-- In place of the error screen, which would wait for a key.
function love.errorhandler(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end
