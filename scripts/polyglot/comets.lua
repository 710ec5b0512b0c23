-- Comets race round the portal's rim, and shed sparks.

function init(p, t)
  p.turn = fx.rand(0, 2 * math.pi)
  p.reach = params.radius * fx.rand(0.97, 1.05)
  p.x, p.y = p.reach * math.cos(p.turn), p.reach * math.sin(p.turn)
end

function update(p, dt)
  p.turn = p.turn + params.whirl * dt
  p.x, p.y = p.reach * math.cos(p.turn), p.reach * math.sin(p.turn)
  p.vx, p.vy = -p.y * params.whirl, p.x * params.whirl -- for the sparks to inherit
  if fx.rand() < 30 * dt then
    fx.emit("sparks", 1)
  end
end
