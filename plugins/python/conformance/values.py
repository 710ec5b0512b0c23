from polymote import Cell, lab


def step(c: Cell, k: float) -> None:
    c.v, c.w = lab.split(c.u)
    c.on = lab.judge("naïve", c.n, c.on)
    c.n = lab.successor(c.n)
