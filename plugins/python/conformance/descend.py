from polymote import Cell


def descend(n: float) -> float:
    if n == 0:
        raise ValueError("the bottom")  # HERE
    return descend(n - 1) + 1


def step(c: Cell, k: float) -> None:
    c.w = descend(c.u)
