from polymote import Cell, lab


def spin(x: float) -> float:
    while x > 0:  # HERE
        x += 1  # HERE
    return x


spin(lab.probe(-1))


def step(c: Cell, k: float) -> None:
    c.w = spin(lab.probe(c.u))
