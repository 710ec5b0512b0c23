function step(c, k)
  while true do
    pcall(function()
      local x = lab.probe(1)
      while true do x = x + 1 end
    end)
  end
end
