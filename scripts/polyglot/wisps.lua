-- Wisps spiral into the portal. Some that reach its middle light a comet.

function init(p, t)
  if p.id % 6 == 0 then -- a broad, faint veil
    p.size, p.shine = 0.5, 0.03
  else
    p.size, p.shine = fx.rand(0.008, 0.025), fx.rand(0.6, 3)
  end
end

-- Turns faster towards the middle, as water does round a drain, and changes colour on the way.
function update(p, dt)
  local reach = math.sqrt(p.x * p.x + p.y * p.y) / params.radius -- 1 at the rim
  local inside = 1 - fx.smoothstep(0.9, 1.15, reach)
  local swirl = 0.45 * params.whirl * inside / (reach + 0.25)
  local pull = 0.45 / (reach + 0.1)
  p.x, p.y = p.x - (pull * p.x + swirl * p.y) * dt, p.y - (pull * p.y - swirl * p.x) * dt
  p.z = p.z - 1.5 * p.z * dt
  p.r, p.g, p.b = fx.hsv(params.hue + 0.2 * (reach - 0.4), math.min(0.75 + reach, 0.98), p.shine)
  p.a = inside * fx.smoothstep(0.05, 0.4, reach)
  if reach < 0.06 then
    p.alive = false
    if fx.rand() < 0.1 then -- few enough that the circle of births cannot run away
      fx.emit("comets", 1)
    end
  end
end
