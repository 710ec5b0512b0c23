local kept

function step(c, k)
  kept = c
end

function tune(k)
  kept.w = k
end
