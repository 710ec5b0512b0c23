function step(c, k) {
  print("naïve 100%s");
}
