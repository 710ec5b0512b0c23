from polymote import Cell, lab


def start() -> None:
    lab.probe(7)


def pair(k: float, a: Cell, b: Cell) -> None:
    b.w = a.u + k
