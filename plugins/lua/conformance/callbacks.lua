function start()
  lab.probe(7)
end

function pair(k, a, b)
  b.w = a.u + k
end
