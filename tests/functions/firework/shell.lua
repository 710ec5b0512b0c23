function tick(e, dt)
  e.x, e.per_metre = e.time, 3
  if e.alive == 20 then fx.emit("stars", 2) end
end

function init(p, t)
  p.y, p.vy = 0.1, fx.rand(-3, 1)
  p.lifetime = fx.rand(0.2, 0.5)
  if p.id % 7 == 0 then fx.event("launch") end
end

function update(p, dt)
  local x, _, z = fx.curl(p.x, p.y, p.age)
  p.vx, p.vz = p.vx + x * dt, p.vz + z * dt
  p.r = p.r * 0.99
  if fx.noise(p.id, p.age * 9, 0) > 0.4 then fx.emit("stars", 1.5) end
  p.r = p.r + 0.001
end

function on_hit(p, nx, ny, nz)
  p.g = ny + nx - nz
  fx.event(p.vy > 1 and "bang" or "tap")
end

function on_death(p)
  p.y = p.y + 1
  fx.emit("stars", fx.rand(0, 4))
  fx.event("boom")
end
