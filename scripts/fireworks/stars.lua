-- The stars of a shell. They start at the rocket, with its `hue` and `kind`.

local WILLOW, RING, CRACKLE = 1, 2, 3 -- kind 0 is a plain peony

function init(p, t)
  -- A golden spiral covers the sphere evenly, as stars are packed in a real shell.
  local count = math.floor(params.stars)
  local up = 2 * (p.id % count + 0.5) / count - 1
  local turn = 2.39996 * p.id
  local speed = params.spread * fx.rand(21, 26)
  local hue = p.hue

  if p.kind == WILLOW then -- slow to fade, so it droops
    p.lifetime = p.lifetime * 1.6
  elseif p.id % 3 == 0 then -- a heart of another colour
    hue, speed = hue + 0.5, speed * 0.45
  elseif p.kind == RING then
    up = 0
  end

  local level = speed * math.sqrt(1 - up * up)
  p.vx, p.vy, p.vz = level * math.cos(turn), speed * up, level * math.sin(turn)
  if p.kind == RING then -- tilted, so that it is not seen edge on
    p.vy = p.vy + (0.4 * p.vx + 0.25 * p.vz)
  end
  p.r, p.g, p.b = fx.hsv(hue, 0.95, 9)
end

function update(p, dt)
  if p.progress > 0.55 then
    p.a = fx.rand(0.4, 1) -- they flicker as they burn out
  end
end

function on_death(p)
  if p.kind == CRACKLE then
    fx.emit("glitter", 12)
  end
end
