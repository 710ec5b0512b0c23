-- Boids: each bird matches its neighbours' velocity, closes up with them, keeps its distance, and flees the hawk.

local ALIGN, GATHER, AVOID = 4, 3, 0.9
local FLEE, RETURN = 6, 1.2
local CRUISE = 5 -- metres a second

function setup(e)
  e.capacity = math.ceil(params.birds)
end

function update(p, dt)
  local ax, ay, az = 0.0, 0.0, 0.0

  local count = fx.neighbours()
  for i = 0, count - 1 do
    local dx, dy, dz = fx.neighbour(i, "x") - p.x, fx.neighbour(i, "y") - p.y, fx.neighbour(i, "z") - p.z
    local pull = GATHER - AVOID / (dx * dx + dy * dy + dz * dz + 0.01) -- it pushes at close range
    ax = ax + (dx * pull + (fx.neighbour(i, "vx") - p.vx) * ALIGN)
    ay = ay + (dy * pull + (fx.neighbour(i, "vy") - p.vy) * ALIGN)
    az = az + (dz * pull + (fx.neighbour(i, "vz") - p.vz) * ALIGN)
  end
  local share = 1 / math.max(count, 1)

  local hx, hy, hz = p.x - params.hawk_x, p.y - params.hawk_y, p.z - params.hawk_z
  local from_hawk = math.sqrt(hx * hx + hy * hy + hz * hz + 0.01)
  local flee = FLEE * math.max(params.fear - from_hawk, 0) / from_hawk

  local from_roost = math.sqrt(p.x * p.x + p.y * p.y + p.z * p.z + 0.01)
  local back = RETURN * math.max(from_roost - params.range, 0) / from_roost

  local speed = math.sqrt(p.vx * p.vx + p.vy * p.vy + p.vz * p.vz + 0.01)
  local thrust = 2 * (CRUISE - speed) / speed

  p.vx = p.vx + (ax * share + hx * flee - p.x * back + p.vx * thrust) * dt
  p.vy = p.vy + (ay * share + hy * flee - p.y * back + p.vy * thrust) * dt
  p.vz = p.vz + (az * share + hz * flee - p.z * back + p.vz * thrust) * dt
  p.aspect = 0.9 + 0.75 * math.sin(18 * p.age + p.id) -- scales the mesh's height, which beats its wings
end
