function step(c, k) {
  c.v = Math.sin(c.u);
  c.w = Math.atan2(c.u, k);
}
