"""Comets race round the portal's rim, and shed sparks."""

import math

from polymote import Particle, fx, params


def init(p: Particle, t: float) -> None:
    p.turn = fx.rand(0, math.tau)
    p.reach = params.radius * fx.rand(0.97, 1.05)
    p.x, p.y = p.reach * math.cos(p.turn), p.reach * math.sin(p.turn)


def update(p: Particle, dt: float) -> None:
    p.turn += params.whirl * dt
    p.x, p.y = p.reach * math.cos(p.turn), p.reach * math.sin(p.turn)
    p.vx, p.vy = -p.y * params.whirl, p.x * params.whirl  # for the sparks to inherit
    if fx.rand() < 30 * dt:
        fx.emit("sparks", 1)
