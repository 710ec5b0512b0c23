void start() {
    lab::probe(7);
}

void pair(double k, Cell& a, Cell& b) {
    b.w = a.u + k;
}
