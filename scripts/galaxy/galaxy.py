"""The stars. `init` puts each on a circular orbit, and the attractor does all the rest."""

import math

import spiral
from polymote import Particle, fx, params

STARS, PULL = 200_000, 0.04  # the burst and the attractor's strength, as in galaxy.toml


def init(p: Particle, t: float) -> None:
    # The first stars start part of the way through their lives, so the galaxy needs no prewarm.
    life = p.lifetime
    p.lifetime = life * min((p.id + 1) / STARS, 1.0)

    radius = 0.05 + 10.5 * fx.rand() * fx.rand(0.35, 1)
    speed = math.sqrt(PULL * radius)

    # Start as far from the arm as the star will gain on it by the middle of its life.
    gain = (speed / radius - spiral.SPIN) * (p.lifetime - life / 2)
    stray = spiral.bell()
    stray = params.scatter * stray * (0.35 + 1.9 * stray * stray + 0.8 / radius)
    heading = spiral.heading(p.id, radius) + spiral.SPIN * t - gain + stray

    dx, dz = math.cos(heading), math.sin(heading)
    p.x, p.z = radius * dx, radius * dz
    p.y = spiral.bell() * (0.12 + 0.6 / (1 + radius * radius))
    p.vx, p.vz = -speed * dz, speed * dx

    # Old and golden in the middle, young and blue in the arms. A few are giants.
    youth = fx.smoothstep(0.5, 5, radius)
    shine = params.brightness * (0.07 - 0.005 * radius) / fx.rand(0.008, 1)
    p.r = shine * fx.mix(1, 0.42, youth)
    p.g = shine * fx.mix(0.66, 0.6, youth)
    p.b = shine * fx.mix(0.36, 1.15, youth)
