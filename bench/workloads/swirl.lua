local DRAG, SOFTENING = 0.1, 0.5
local WELLS = {
  { x = 4, y = 3, z = 1, mass = 6 },
  { x = -3, y = 6, z = 2, mass = 4 },
  { x = 0.5, y = 2, z = -5, mass = 5 },
}

local function squared(x, y, z)
  return x * x + y * y + z * z
end

function init(p)
  p.x, p.y, p.z = fx.rand(-4, 4), fx.rand(0, 8), fx.rand(-4, 4)
end

function update(p, dt)
  local push_x = math.sin(0.7 * p.z) + math.cos(1.3 * p.y)
  local push_y = -1.0
  local push_z = math.sin(0.9 * p.y) + math.cos(1.1 * p.x)
  for i = 1, #WELLS do
    local well = WELLS[i]
    local x, y, z = well.x - p.x, well.y - p.y, well.z - p.z
    local strength = well.mass / (squared(x, y, z) + SOFTENING)
    push_x, push_y, push_z = push_x + x * strength, push_y + y * strength, push_z + z * strength
  end
  local kept = math.exp(-DRAG * dt * math.sqrt(squared(p.vx, p.vy, p.vz)))
  p.vx = kept * (p.vx + push_x * dt)
  p.vy = kept * (p.vy + push_y * dt)
  p.vz = kept * (p.vz + push_z * dt)
  p.x, p.y, p.z = p.x + p.vx * dt, p.y + p.vy * dt, p.z + p.vz * dt
end
