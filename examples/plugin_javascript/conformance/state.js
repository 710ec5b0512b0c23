var total = lab.probe(0); // HERE

function tune(k) {
  total += k;
}

function step(c, k) {
  c.w = total;
}
