void step(Cell& c, double k) {
    lab::split(c.u, c.v, c.w);
    c.on = lab::judge("naïve", c.n, c.on);
    c.n = lab::successor(c.n);
}
