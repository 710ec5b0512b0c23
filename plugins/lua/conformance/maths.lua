function step(c, k)
  c.v = math.sin(c.u)
  c.w = math.atan(c.u, k)
end
