function step(c, k) {
  c.w = c.u; // HERE
}
