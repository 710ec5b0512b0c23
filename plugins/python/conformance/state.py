from polymote import Cell, lab

total = lab.probe(0)  # HERE


def tune(k: float) -> None:
    global total
    total += k


def step(c: Cell, k: float) -> None:
    c.w = total
