-- A plume of smoke. Sprites are not lit, so each puff is shaded by the side of the plume that it is thrown to.

function init(p, t)
  local sunny = fx.smoothstep(-0.4, 0.4, -p.vx) -- the sun is to the left
  local light = fx.mix(0.22, 1.15, sunny)
  p.r, p.g, p.b = p.r * light, p.g * light, p.b * light
  p.a = params.density
  p.aspect = fx.rand() < 0.5 and -1 or 1 -- half are mirrored, to hide that there is one texture
  p.vy = p.vy * (1 + 0.6 * fx.noise(t * 3, 0.5, 0.5)) -- the canister splutters
end

-- The jet gives way to the air, which is faster and rougher higher up.
function update(p, dt)
  local x, y, z = fx.curl(p.x * 0.7, p.y * 0.7 - p.age * 0.3, p.z * 0.7)
  local height = fx.smoothstep(0, 2.5, p.y)
  local stir = 0.5 * params.billow * height
  local grip = 1.2 * dt
  p.vx = fx.mix(p.vx, stir * x + params.wind * height, grip)
  p.vy = fx.mix(p.vy, stir * y + 0.25, grip)
  p.vz = fx.mix(p.vz, stir * z, grip)
end
