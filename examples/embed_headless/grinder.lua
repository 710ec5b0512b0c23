local wind = 0.0

-- The game is asked once a step. Calling it from update would keep update in the interpreter.
function tick(e, dt)
  wind = game.wind()
end

function init(p, t)
  p.vx = params.speed * fx.rand(0.5, 1)
  p.vy = fx.rand(0, 2)
end

function update(p, dt)
  p.vx = p.vx + wind * dt
end

function on_hit(p, nx, ny, nz)
  fx.event("landed")
  p.alive = false
end
