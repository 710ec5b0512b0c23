function spin(x) {
  while (x > 0) x += 1; // HERE
  return x;
}

spin(lab.probe(-1));

function step(c, k) {
  c.w = spin(lab.probe(c.u));
}
