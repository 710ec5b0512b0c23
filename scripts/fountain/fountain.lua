-- A fountain: a tall plume inside a turning crown of jets. Drops bounce on the pedestal and on the floor.

local RADIUS, TOP = 1.5, 1.0 -- the pedestal, as fountain.toml draws it
local JETS = 12
local TURN = 2 * math.pi

-- Sends a drop upwards and outwards, from `offset` metres off the middle.
local function launch(p, heading, offset, outward, upward)
  local dx, dz = math.cos(heading), math.sin(heading)
  p.x, p.y, p.z = dx * offset, TOP, dz * offset
  p.vx = dx * outward * params.pressure
  p.vy = upward * params.pressure
  p.vz = dz * outward * params.pressure
end

function init(p, t)
  local phase = t * params.drift
  local heading = fx.rand(0, TURN)
  local spread = fx.rand()
  if fx.rand() < 0.45 then
    launch(p, heading, 0.05, 0.1 + 0.9 * spread, fx.rand(9.4, 10.4) - 1.5 * spread)
  else
    local jet = math.floor(fx.rand(0, JETS))
    launch(p, jet * (TURN / JETS) + 0.2 * t + 0.006 * heading, 1.2, 1.9 + 0.1 * spread, fx.rand(6.3, 6.5))
    phase = phase + 2
  end

  local warmth = 0.5 + 0.5 * math.sin(phase)
  local shine = fx.rand(0.5, 1.6)
  p.r = shine * fx.mix(0.1, 4, warmth * warmth)
  p.g = shine * fx.mix(1.6, 1.2, warmth)
  p.b = shine * fx.mix(4, 0.4, warmth)
  p.size = fx.rand(0.035, 0.075)
end

function update(p, dt)
  p.vy = p.vy - params.gravity * dt
  p.x = p.x + p.vx * dt
  p.y = p.y + p.vy * dt
  p.z = p.z + p.vz * dt

  local surface = 0
  if p.x * p.x + p.z * p.z < RADIUS * RADIUS then
    surface = TOP
  end
  if p.y < surface then
    p.y = surface
    p.vy = -params.bounce * p.vy
  end

  p.aspect = 1 + 0.6 * math.abs(p.vy)
  p.a = 1 - p.progress * p.progress
end
