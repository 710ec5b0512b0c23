-- The stars. `init` puts each on a circular orbit, and the attractor does all the rest.

local spiral = require("spiral")

local STARS, PULL = 200000, 0.04 -- the burst and the attractor's strength, as in galaxy.toml

function init(p, t)
  -- The first stars start part of the way through their lives, so the galaxy needs no prewarm.
  local life = p.lifetime
  p.lifetime = life * math.min((p.id + 1) / STARS, 1.0)

  local depth = fx.rand()
  local radius = 0.05 + 10.5 * depth * fx.rand(0.35, 1)
  local speed = math.sqrt(PULL * radius)

  -- Start as far from the arm as the star will gain on it by the middle of its life.
  local gain = (speed / radius - spiral.SPIN) * (p.lifetime - life / 2)
  local stray = spiral.bell()
  stray = params.scatter * stray * (0.35 + 1.9 * stray * stray + 0.8 / radius)
  local heading = spiral.heading(p.id, radius) + spiral.SPIN * t - gain + stray

  local dx, dz = math.cos(heading), math.sin(heading)
  p.x, p.z = radius * dx, radius * dz
  p.y = spiral.bell() * (0.12 + 0.6 / (1 + radius * radius))
  p.vx, p.vz = -speed * dz, speed * dx

  -- Old and golden in the middle, young and blue in the arms. A few are giants.
  local youth = fx.smoothstep(0.5, 5, radius)
  local shine = params.brightness * (0.07 - 0.005 * radius) / fx.rand(0.008, 1)
  p.r = shine * fx.mix(1, 0.42, youth)
  p.g = shine * fx.mix(0.66, 0.6, youth)
  p.b = shine * fx.mix(0.36, 1.15, youth)
end
