double tally = 0.75;

double bump(double x) {
    tally += lab::probe(x);  // HERE
    return tally;
}
