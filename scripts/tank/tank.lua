-- The arrow keys point the way, and the tank turns to it and gathers speed. Space fires.

local MIN_SPEED, MAX_SPEED = 5, 20 -- metres a second
local ACCELERATION = 10
local TURN_RATE = 5 -- radians a second

local speed = MIN_SPEED
local heading = 0

local function axis(plus, minus)
  return (keys.held(plus) and 1 or 0) - (keys.held(minus) and 1 or 0)
end

-- Turns towards a direction, the short way round.
local function steer(x, z, dt)
  local off = math.atan(x, z) - heading
  off = math.atan(math.sin(off), math.cos(off))
  heading = heading + fx.clamp(off, -TURN_RATE * dt, TURN_RATE * dt)
  body.set_euler(0, heading, 0)
end

function update(dt)
  local x, z = axis("left", "right"), axis("up", "down") -- the camera looks along +Z, so +X is on the left
  local throttle = 0
  if x ~= 0 or z ~= 0 then
    steer(x, z, dt)
    speed = math.min(speed + ACCELERATION * dt, MAX_SPEED)
    body.translate_local(0, 0, speed * dt)
    throttle = speed / MAX_SPEED
  else
    speed = MIN_SPEED
  end
  effects.set("exhaust", "throttle", throttle)
  if keys.pressed("space") then effects.play("gun") end
end
