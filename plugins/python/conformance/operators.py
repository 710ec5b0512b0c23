from polymote import Cell, tuning


def step(c: Cell, k: float) -> None:
    x, rounds = abs(c.u), 0
    while x > 1 and rounds < 5:
        x, rounds = x / 3, rounds + 1
    c.v = -x * tuning.gain if c.u <= k else x % k + c.u // 0.1
    c.w = min(c.u, k) - rounds
    c.n = (c.n * 3 + 1) // 2 % 1000 ^ (c.n & 0xff) << 2
    c.on = not c.on or c.u == 0
