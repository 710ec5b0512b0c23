"""A tree.

Each particle climbs from the root and picks a side at every fork: wood stops on the way, and a flower goes on to the
twigs. A branch's bend is noise of its number, so all who take that branch agree on it.
"""

import math

from polymote import Particle, fx

FORKS = 7


def init(p: Particle, t: float) -> None:
    climb = fx.rand(4.2 if p.flower > 0 else 0, FORKS)
    branch, length = 1, 1.3
    dx, dy, dz = 0.15, 1.0, 0.0
    for level in range(FORKS):
        stride = length * fx.clamp(climb - level, 0, 1) / math.sqrt(dx * dx + dy * dy + dz * dz)
        p.x += dx * stride
        p.y += dy * stride
        p.z += dz * stride

        side = -1 if fx.rand() < 0.5 else 1
        turn = 1.6 * level + 2 * fx.noise(branch + 0.5, 0.3, 0.7)
        dx = 0.7 * dx + 0.62 * side * math.cos(turn)
        dy = 0.75 * dy + 0.08 + 1.3 * fx.noise(branch + 0.5, side * 2.3, 0.2)
        dz = 0.7 * dz + 0.62 * side * math.sin(turn)
        branch, length = 3 * branch + side, length * 0.87

    if p.flower > 0:
        p.x += fx.rand(-0.2, 0.2)
        p.y += fx.rand(-0.25, 0.1)
        p.z += fx.rand(-0.2, 0.2)
        light = fx.smoothstep(2, 5, p.y + fx.rand(-0.9, 0.9))  # the crown shades what is below it
        p.r, p.g, p.b = 0.45 + 0.6 * light, 0.25 + 0.8 * light, 0.45 + 0.6 * light
    else:
        p.size = 0.7 * math.exp(-0.42 * climb)
