local function spin(x)
  while x > 0 do x = x + 1 end -- HERE
  return x
end

spin(lab.probe(-1))

function step(c, k)
  c.w = spin(lab.probe(c.u))
end
