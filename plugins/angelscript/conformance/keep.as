Cell@ kept;

void step(Cell& c, double k) {
    @kept = c;
}

void tune(double k) {
    kept.w = k;
}
