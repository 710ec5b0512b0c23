"""The host throws and bounces the coins. One by one, the script then draws them to the counter."""

from polymote import Particle, fx, params

COINS = 16  # in a burst
FLIGHT = 0.4  # seconds to the counter


def init(p: Particle, t: float) -> None:
    p.x, p.y = fx.rand(-6, 6), -16
    p.frame = fx.rand(0, 6)
    p.lifetime = 1.15 + 0.035 * (p.id % COINS)


def way_left(seconds: float) -> float:
    """The share of the way that is left, with this many seconds to go. It falls ever faster."""
    flown = fx.clamp(1 - seconds / FLIGHT, 0, 1)
    return 1 - flown * flown


def update(p: Particle, dt: float) -> None:
    seconds = p.lifetime - p.age
    if seconds < FLIGHT:
        kept = way_left(seconds) / fx.clamp(way_left(seconds + dt), 0.001, 1)
        p.x = fx.mix(params.counter_x, p.x, kept)
        p.y = fx.mix(params.counter_y, p.y, kept)
        p.vx, p.vy = 0, -120 * kept  # it rises in an arc


def on_death(p: Particle) -> None:
    p.x, p.y = params.counter_x, params.counter_y
    p.frame = p.id % COINS + 1
    fx.emit("tally", 1)
    fx.emit("glints", 1)
    fx.event("coin")
