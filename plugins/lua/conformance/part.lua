local part = { tally = 0.75 }

function part.bump(x)
  part.tally = part.tally + lab.probe(x) -- HERE
  return part.tally
end

return part
