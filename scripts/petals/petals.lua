-- Falling petals. Gusts shake them loose and carry them; they turn over as they go, and float where they land.

local gust = 0.0 -- from 0 in a lull to about 2. `tick` sets it, and the compiled `update` reads it

function tick(e, dt)
  gust = params.breeze * (1 + math.sin(0.9 * e.time) * math.cos(0.37 * e.time))
  e.rate = params.shedding * (70 + 60 * gust)
end

function init(p, t)
  p.tumble = fx.rand(2.5, 7)
end

function update(p, dt)
  if p.tumble == 0 then
    return
  end
  -- Edge on, a petal slips sideways; face on, it catches the gust and the light.
  local phase = p.tumble * p.age + p.id
  p.aspect = math.cos(phase)
  local facing = math.abs(p.aspect)
  p.vx = p.vx + (1.5 * gust * facing + 2 * math.sin(phase)) * dt
  local light = 0.7 + 0.4 * facing
  p.r, p.g, p.b = light, light * light, light
end

function on_hit(p, nx, ny, nz)
  if p.tumble > 0 then
    fx.emit("ripples", 1)
  end
  p.tumble, p.spin, p.angle = 0, 0, 0
  p.aspect = 0.3 -- it lies flat
end
