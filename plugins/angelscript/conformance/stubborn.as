void step(Cell& c, double k) {
    while (true) {
        try {
            double x = lab::probe(1);
            while (true) x += 1;
        } catch {
        }
    }
}
