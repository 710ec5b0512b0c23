"""Snowflakes that ride the eddies, tumble, catch the lamplight, and lie where they land."""

import math

from polymote import Emitter, Particle, fx, params

LAMP_X, LAMP_Y = 1.5, 3.2  # as snow.toml draws it
LANDED = 0.031  # just above its collider


def tick(e: Emitter, dt: float) -> None:
    e.rate = 300 * params.snowfall


def init(p: Particle, t: float) -> None:
    p.tumble = fx.rand(1, 4)


def update(p: Particle, dt: float) -> None:
    if p.y < LANDED:
        p.spin = p.angle = 0
        p.aspect = 0.35  # it lies flat
    else:
        ex, ey, ez = fx.curl(p.x * 0.4, p.y * 0.4, p.z * 0.4 + p.age * 0.2)
        push = params.gusts * dt
        p.vx += ex * push
        p.vy += ey * push
        p.vz += ez * push
        p.aspect = 0.65 + 0.35 * math.cos(p.tumble * p.age)

    # Blue moonlight, and a warm light that fades with the square of the distance.
    dx, dy = p.x - LAMP_X, p.y - LAMP_Y
    light = 6 * params.lamp / (0.5 + dx * dx + dy * dy + p.z * p.z)
    p.r, p.g, p.b = 0.6 + light, 0.7 + 0.6 * light, 1 + 0.1 * light
