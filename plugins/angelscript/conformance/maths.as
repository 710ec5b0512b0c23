void step(Cell& c, double k) {
    c.v = sin(c.u);
    c.w = atan2(c.u, k);
}
