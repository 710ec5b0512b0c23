function step(c, k) {
  c.v = lab.probe(c.u); // HERE
  c.w = lab.probe(c.v, k);
}
