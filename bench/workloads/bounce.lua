local PULL, SPRING = 9.8, 0.75
local TABLE_HEIGHT, TABLE_RADIUS, GROUND = 3.4, 2, 0.4

function init(p)
  p.x, p.y, p.z = fx.rand(-4, 4), fx.rand(GROUND, 8), fx.rand(-4, 4)
  p.vx, p.vy, p.vz = fx.rand(-0.1, 0.1), fx.rand(-5, 5), fx.rand(-0.1, 0.1)
end

-- Plain arithmetic on fields is what the interpreter runs fastest, so this form does not flatter the compiler.
function update(p, dt)
  local vy = p.vy - PULL * dt
  local x, y, z = p.x + p.vx * dt, p.y + vy * dt, p.z + p.vz * dt
  local over_table = x * x + z * z < TABLE_RADIUS * TABLE_RADIUS
  if vy < 0 and over_table and y < TABLE_HEIGHT then
    y, vy = TABLE_HEIGHT + SPRING * (TABLE_HEIGHT - y), -SPRING * vy
  elseif vy < 0 and y < GROUND then
    y, vy = GROUND + SPRING * (GROUND - y), -SPRING * vy
  end
  p.x, p.y, p.z, p.vy = x, y, z, vy
end
