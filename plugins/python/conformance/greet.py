from polymote import Cell


def step(c: Cell, k: float) -> None:
    print("naïve 100%s")
