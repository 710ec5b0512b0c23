from polymote import Cell


def step(c: Cell, k: float) -> None:
    c.w = c.u  # HERE
