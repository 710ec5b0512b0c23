"""The glare at the muzzle takes the beam's colour."""

from polymote import Particle, fx, params


def init(p: Particle, t: float) -> None:
    p.r, p.g, p.b = fx.hsv(params.hue, 0.85, 4 * params.power)
