function step(c, k) {
  c.v = c.u * k + tuning.gain;
  c.w = c.v - lab.OFFSET;
}
