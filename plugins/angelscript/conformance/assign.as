void step(Cell& c, double k) {
    c.w = c.u;  // HERE
}
