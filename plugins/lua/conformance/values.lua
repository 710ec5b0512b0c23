function step(c, k)
  c.v, c.w = lab.split(c.u)
  c.on = lab.judge("naïve", c.n, c.on)
  c.n = lab.successor(c.n)
end
