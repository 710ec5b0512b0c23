function step(c, k)
  c.w = math.random()
end
