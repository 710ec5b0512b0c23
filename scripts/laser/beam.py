"""The points of a beam from the gun to the plate. They live for ever, so their age is the effect's time."""

import math

import aim
from polymote import Particle, fx, params

POINTS = 128  # as in laser.toml


def init(p: Particle, t: float) -> None:
    p.r, p.g, p.b = fx.hsv(params.hue, 0.95, 1)


def update(p: Particle, dt: float) -> None:
    along = p.id / (POINTS - 1)
    x, y, z = aim.target(p.age)
    radius = p.coil * math.sin(math.pi * along)
    twist = 45 * along - 25 * p.age
    p.x = fx.mix(-2, x, along)
    p.y = fx.mix(1.5, y, along) + radius * math.cos(twist)
    p.z = fx.mix(0, z, along) + radius * math.sin(twist)
    p.size = p.width * params.power * (1 + 0.5 * fx.noise(8 * along - 20 * p.age, 0.5, 0.5))
