from polymote import Cell, lab


def step(c: Cell, k: float) -> None:
    while True:
        try:
            x = lab.probe(1)
            while True:
                x += 1
        except BaseException:
            pass
