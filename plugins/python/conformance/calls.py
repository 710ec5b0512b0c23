from polymote import Cell, lab


def step(c: Cell, k: float) -> None:
    c.v = lab.probe(c.u)  # HERE
    c.w = lab.probe(c.v, k)
