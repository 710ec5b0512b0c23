function step(c, k)
  local x, rounds = math.abs(c.u), 0
  while x > 1 and rounds < 5 do
    x, rounds = x / 3, rounds + 1
  end
  c.v = c.u <= k and -x * tuning.gain or x % k + c.u // 0.1
  c.w = math.min(c.u, k) - rounds
  c.n = (c.n * 3 + 1) // 2 % 1000 ~ (c.n & 0xff) << 2
  c.on = not c.on or c.u == 0
end
