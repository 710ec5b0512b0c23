local function descend(n)
  if n == 0 then error("the bottom") end -- HERE
  return descend(n - 1) + 1
end

function step(c, k)
  c.w = descend(c.u)
end
