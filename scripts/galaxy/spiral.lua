-- The shape of the arms, which the stars and the clouds share.

local spiral = { SPIN = 0.085 } -- radians a second

-- A random number from -1 to 1 that is most often near 0.
function spiral.bell()
  local first = fx.rand()
  return first - fx.rand()
end

-- The heading, at time 0 and at this radius, of the arm that a particle belongs to.
function spiral.heading(id, radius)
  local arms = math.floor(params.arms)
  local arm = id % arms
  local kink = 0.22 * fx.noise(radius * 0.7, arm + 0.5, 0.5)
  return arm * (2 * fx.PI / arms) - params.twist * math.log(radius + 0.8) + kink
end

return spiral
