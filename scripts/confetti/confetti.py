"""Paper that is shot upwards in a fan, and flutters down. The streamers use it too, with more `sway`."""

import math

from polymote import Particle, fx, params

HUES = (0.96, 0.04, 0.12, 0.42, 0.56, 0.76)  # pink, orange, gold, mint, blue and violet


def init(p: Particle, t: float) -> None:
    heading = params.fan * fx.rand(-1, 1)
    speed = 16.5 * params.power * math.sqrt(fx.rand(0.14, 1))
    p.vx, p.vy = 0.8 * speed * math.sin(heading), speed * math.cos(heading)
    p.flutter = fx.rand(8, 16)
    p.hue = HUES[p.id % len(HUES)]


def update(p: Particle, dt: float) -> None:
    phase = p.flutter * p.age + p.id
    p.x += p.sway * math.sin(phase) * dt

    # A flat piece that turns over is a sprite whose height swings through 0. It is brightest when it faces us.
    p.aspect = math.cos(phase)
    p.r, p.g, p.b = fx.hsv(p.hue + params.hue, 0.93, 0.55 + 0.45 * abs(p.aspect))
