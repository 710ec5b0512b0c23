double total = lab::probe(0);  // HERE

void tune(double k) {
    total += k;
}

void step(Cell& c, double k) {
    c.w = total;
}
