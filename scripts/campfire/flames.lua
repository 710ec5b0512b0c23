-- Tongues of flame, which lean together as they rise and sway as one. flame.frag gives them their outline.

-- Now and then a log cracks, and throws a shower of embers.
function tick(e, dt)
  if fx.rand() < params.crackle * dt then
    fx.emit("embers", fx.rand(8, 30))
  end
end

function init(p, t)
  local central = 1 - math.sqrt(p.x * p.x + p.z * p.z) / 0.36 -- 0 at the rim of the hearth
  local surge = 1 + 0.6 * fx.noise(t * 2.5, 0.5, 0.5)
  p.vy = params.blaze * surge * (0.4 + 0.9 * central)
  p.lifetime = fx.rand(0.55, 0.8) + 0.35 * central
end

function update(p, dt)
  local sway = fx.noise(p.x, p.y * 1.5 - p.age * 2, p.z)
  p.vx = (params.wind + sway) * (p.y + 0.3) - 0.9 * p.x
  p.vz = -0.9 * p.z
  p.vy = p.vy + 1.2 * params.blaze * dt
  p.aspect = 1.3 + 0.9 * p.vy -- the faster, the taller
  p.angle = -0.4 * params.wind
end
