function start() {
  lab.probe(7);
}

function pair(k, a, b) {
  b.w = a.u + k;
}
