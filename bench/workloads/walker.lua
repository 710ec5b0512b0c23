-- A small behaviour: it reads a key, changes its own state, turns and moves.
local speed = 1

function update(dt)
  if not keys.held("down") then speed = math.min(speed + dt, 5) end
  body.rotate(0, dt, 0)
  body.translate_local(0, 0, speed * dt)
end
