double descend(double n) {
    if (n == 0) return 1 / n;  // HERE: there is no throw, but this raises
    return descend(n - 1) + 1;
}

void step(Cell& c, double k) {
    c.w = descend(c.u);
}
