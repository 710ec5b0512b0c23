from polymote import Cell

kept: list[Cell] = []


def step(c: Cell, k: float) -> None:
    kept[:] = [c]


def tune(k: float) -> None:
    kept[0].w = k
