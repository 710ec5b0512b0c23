import random

from polymote import Cell


def step(c: Cell, k: float) -> None:
    c.w = random.random()
