function step(c, k) {
  const parts = lab.split(c.u);
  c.v = parts[0];
  c.w = parts[1];
  c.on = lab.judge("naïve", c.n, c.on);
  c.n = lab.successor(c.n);
}
