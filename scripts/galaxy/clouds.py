"""Haze, dust and nebulae: clouds that turn with the arms.

`lead` is how many radians they are ahead of an arm, and `width` is how many metres they stray from it.
"""

import math

import spiral
from polymote import Particle, fx, params


def init(p: Particle, t: float) -> None:
    radius = fx.rand(1.2, 9)
    radius += 0.3 * fx.noise(radius * 2.5, p.id % 3, p.lead)  # gathers them into clumps
    stray = p.width * params.scatter * (1 + 0.25 * radius) * spiral.bell()
    p.heading = spiral.heading(p.id, radius) + p.lead + stray / radius
    p.radius = radius + p.width * spiral.bell()
    p.a *= 1 - fx.smoothstep(5, 9.5, radius)
    p.spin = -spiral.SPIN


def update(p: Particle, dt: float) -> None:
    heading = p.heading + spiral.SPIN * p.age
    p.x, p.z = p.radius * math.cos(heading), p.radius * math.sin(heading)
