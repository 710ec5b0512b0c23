from polymote import Cell, lab, tuning


def step(c: Cell, k: float) -> None:
    c.v = c.u * k + tuning.gain
    c.w = c.v - lab.OFFSET
