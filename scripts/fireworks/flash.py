"""A burst lights the haze round it, in its own colour."""

from polymote import Particle, fx


def init(p: Particle, t: float) -> None:
    p.r, p.g, p.b = fx.hsv(p.hue, 0.85, 0.15)
