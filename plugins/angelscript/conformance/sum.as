void step(Cell& c, double k) {
    c.v = c.u * k + tuning.gain;
    c.w = c.v - lab::OFFSET;
}
