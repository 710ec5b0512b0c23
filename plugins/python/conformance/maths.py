import math

from polymote import Cell


def step(c: Cell, k: float) -> None:
    c.v = math.sin(c.u)
    c.w = math.atan2(c.u, k)
