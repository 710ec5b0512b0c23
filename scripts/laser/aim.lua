-- Where the laser points. The beam and the cut both use this module, so they always meet.

local aim = {}

-- The point of the plate at time `t`. Two circles, one rolling in the other, trace a five-pointed star.
function aim.target(t)
  local turn = t * params.sweep
  local y = 1.55 + 0.7 * math.cos(2 * turn) + 0.42 * math.cos(3 * turn)
  local z = 0.7 * math.sin(2 * turn) - 0.42 * math.sin(3 * turn)
  return 2.44, y, z
end

return aim
