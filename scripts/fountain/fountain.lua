-- A fountain: a tall plume inside a turning crown of jets. The drops bounce on the pedestal and on the floor.

local RADIUS, TOP = 1.4, 0.8 -- the pedestal, as fountain.toml draws it
local JETS, NOZZLES = 10, 18 -- the nozzles that are not jets feed the plume
local TURN = 2 * math.pi

-- Throws a drop up and out, from `offset` metres off the pedestal's middle.
local function launch(p, heading, offset, outward, upward)
  local dx, dz = math.cos(heading), math.sin(heading)
  p.x, p.y, p.z = dx * offset, TOP, dz * offset
  p.vx = dx * outward * params.pressure
  p.vy = upward * params.pressure
  p.vz = dz * outward * params.pressure
end

-- Swings from blue through violet to gold, and back, as `phase` grows. Colours above 1 glow.
local function paint(p, phase, shine)
  local warmth = 0.5 + 0.5 * math.sin(phase)
  p.r = shine * (0.15 + 6 * warmth * warmth)
  p.g = shine * (0.7 + 6 * (warmth - 0.5) * (warmth - 0.5))
  p.b = shine * (6.5 - 6 * warmth * warmth)
end

-- Runs once for each drop, at its birth time `t`.
function init(p, t)
  local nozzle = p.id % NOZZLES
  local stray = fx.rand()
  local lift = fx.rand()
  local phase = t * params.drift
  if nozzle < JETS then
    local heading = nozzle * (TURN / JETS) + 0.15 * t + fx.rand(0, 0.025)
    launch(p, heading, 1.1, 2.3 + 0.06 * stray, 6.7 + 0.08 * lift)
    phase = phase + (3.4 + 0.6 * p.x)
  else
    local heading = fx.rand(0, TURN)
    launch(p, heading, 0.05, 0.05 + 1.3 * stray * stray, 9.3 + 0.9 * (lift - stray))
  end
  p.spring = params.bounce * fx.rand(0.8, 1.15)

  local grain = fx.rand()
  if grain < 0.06 then -- a few are wisps of mist
    p.size = 0.7
    paint(p, phase, 0.008)
  else
    p.size = 0.035 + 0.05 * grain * grain * grain
    paint(p, phase, fx.rand(0.5, 2.2))
  end
end

-- Runs for every drop in every step.
function update(p, dt)
  p.vy = p.vy - params.gravity * dt
  p.x = p.x + p.vx * dt
  p.y = p.y + p.vy * dt
  p.z = p.z + p.vz * dt

  local surface = 0.0
  if p.x * p.x + p.z * p.z < RADIUS * RADIUS then
    surface = TOP
  end
  if p.y < surface then
    p.y = surface
    p.vy = -p.spring * p.vy
  end

  p.aspect = 1 + 0.45 * math.abs(p.vy) -- a fast drop is a streak
  p.a = math.min(p.lifetime - p.age, 1.0) -- it fades in its last second
end
