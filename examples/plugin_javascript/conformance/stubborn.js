function step(c, k) {
  for (;;) {
    try {
      var x = lab.probe(1);
      for (;;) x += 1;
    } catch (error) {
      continue;
    }
  }
}
