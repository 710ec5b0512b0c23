double spin(double x) {
    while (x > 0) x += 1;  // HERE
    return x;
}

double first = spin(lab::probe(-1));

void step(Cell& c, double k) {
    c.w = spin(lab::probe(c.u));
}
