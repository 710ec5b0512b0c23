"""The stars of a shell. They start at the rocket, with its `hue` and `kind`."""

import math

from polymote import Particle, fx, params

WILLOW, RING, CRACKLE = 1, 2, 3  # kind 0 is a plain peony


def init(p: Particle, t: float) -> None:
    # A golden spiral covers the sphere evenly, as stars are packed in a real shell.
    count = int(params.stars)
    up = 2 * (p.id % count + 0.5) / count - 1
    turn = 2.39996 * p.id
    speed = params.spread * fx.rand(21, 26)
    hue = p.hue

    if p.kind == WILLOW:  # slow to fade, so it droops
        p.lifetime *= 1.6
    elif p.id % 3 == 0:  # a heart of another colour
        hue, speed = hue + 0.5, speed * 0.45
    elif p.kind == RING:
        up = 0

    level = speed * math.sqrt(1 - up * up)
    p.vx, p.vy, p.vz = level * math.cos(turn), speed * up, level * math.sin(turn)
    if p.kind == RING:  # tilted, so that it is not seen edge on
        p.vy += 0.4 * p.vx + 0.25 * p.vz
    p.r, p.g, p.b = fx.hsv(hue, 0.95, 9)


def update(p: Particle, dt: float) -> None:
    if p.progress > 0.55:
        p.a = fx.rand(0.4, 1)  # they flicker as they burn out


def on_death(p: Particle) -> None:
    if p.kind == CRACKLE:
        fx.emit("glitter", 12)
