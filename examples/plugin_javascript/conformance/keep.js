var kept;

function step(c, k) {
  kept = c;
}

function tune(k) {
  kept.w = k;
}
