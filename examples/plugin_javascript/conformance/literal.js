function step(c, k) {
  c.w = 0.75;
}
