function step(c, k) {
  c.w = Math.random();
}
