from part import bump  # HERE
from polymote import Cell


def step(c: Cell, k: float) -> None:
    c.w = bump(c.u)
