void step(Cell& c, double k) {
    c.w = 0.75;
}
