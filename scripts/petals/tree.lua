-- A tree. Each particle climbs from the root and picks a side at every fork: wood stops on the way, and a flower goes
-- on to the twigs. A branch's bend is noise of its number, so all who take that branch agree on it.

local FORKS = 7

function init(p, t)
  local climb = fx.rand(p.flower > 0 and 4.2 or 0, FORKS)
  local branch, length = 1, 1.3
  local dx, dy, dz = 0.15, 1.0, 0.0
  for level = 0, FORKS - 1 do
    local stride = length * fx.clamp(climb - level, 0, 1) / math.sqrt(dx * dx + dy * dy + dz * dz)
    p.x, p.y, p.z = p.x + dx * stride, p.y + dy * stride, p.z + dz * stride

    local side = fx.rand() < 0.5 and -1 or 1
    local turn = 1.6 * level + 2 * fx.noise(branch + 0.5, 0.3, 0.7)
    dx = 0.7 * dx + 0.62 * side * math.cos(turn)
    dy = 0.75 * dy + 0.08 + 1.3 * fx.noise(branch + 0.5, side * 2.3, 0.2)
    dz = 0.7 * dz + 0.62 * side * math.sin(turn)
    branch, length = 3 * branch + side, length * 0.87
  end

  if p.flower > 0 then
    p.x = p.x + fx.rand(-0.2, 0.2)
    p.y = p.y + fx.rand(-0.25, 0.1)
    p.z = p.z + fx.rand(-0.2, 0.2)
    local light = fx.smoothstep(2, 5, p.y + fx.rand(-0.9, 0.9)) -- the crown shades what is below it
    p.r, p.g, p.b = 0.45 + 0.6 * light, 0.25 + 0.8 * light, 0.45 + 0.6 * light
  else
    p.size = 0.7 * math.exp(-0.42 * climb)
  end
end
