from polymote import lab

tally = 0.75


def bump(x: float) -> float:
    global tally
    tally += lab.probe(x)  # HERE
    return tally
