-- The emitter follows the laser's spot: `per_metre` lays the molten line, and `tick` asks for the rest.

local aim = require "aim"

function setup(e)
  e.x, e.y, e.z = aim.target(0)
end

function tick(e, dt)
  e.x, e.y, e.z = aim.target(e.time + dt)
  local sputter = 1 + 2 * fx.noise(e.time * 9, 0.5, 0.5)
  fx.emit("sparks", math.max(sputter, 0.2) * 450 * params.power * dt + fx.rand()) -- rounded fairly
  fx.emit("flare", 1)
  if fx.rand() < 25 * dt then
    fx.emit("fumes", 1)
  end
end
