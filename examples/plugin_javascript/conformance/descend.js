function descend(n) {
  if (n === 0) throw new Error("the bottom"); // HERE
  return descend(n - 1) + 1;
}

function step(c, k) {
  c.w = descend(c.u);
}
