-- A rover, written for an engine with degrees and virtual key codes. It knows nothing of Polymote.
-- W and S drive, A and D steer, and each press of space changes gear.

local turn_rate = 120 -- degrees a second
local speed

function Start()
  speed = 4
end

function Update(elapsed)
  if IsKeyDown(KeyCode.VK_SPACE) then speed = speed == 4 and 10 or 4 end
  if IsKey(KeyCode.VK_A) then LocalRotate(0, -turn_rate * elapsed, 0) end
  if IsKey(KeyCode.VK_D) then LocalRotate(0, turn_rate * elapsed, 0) end
  if IsKey(KeyCode.VK_W) then LocalTranslate(0, 0, 1, speed * elapsed) end
  if IsKey(KeyCode.VK_S) then LocalTranslate(0, 0, -1, speed * elapsed) end
end
