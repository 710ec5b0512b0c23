void step(Cell& c, double k) {
    double x = abs(c.u);
    int rounds = 0;
    while (x > 1 && rounds < 5) {
        x /= 3;
        rounds++;
    }
    c.v = c.u <= k ? -x * tuning.gain : x % k + float(c.u) * 0.1;
    c.w = min(c.u, k) - rounds;
    c.n = ((c.n * 3 + 1) / 2 % 1000) ^ ((c.n & 0xff) << 2);
    c.on = !c.on || c.u == 0;
}
