void step(Cell& c, double k) {
    print("naïve 100%s");
}
