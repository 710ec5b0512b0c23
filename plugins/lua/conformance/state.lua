total = lab.probe(0) -- HERE

function tune(k)
  total = total + k
end

function step(c, k)
  c.w = total
end
