"""Falling petals. Gusts shake them loose and carry them; they turn over as they go, and float where they land."""

import math

from polymote import Emitter, Particle, fx, params

gust = 0.0  # from 0 in a lull to about 2. `tick` sets it, and the compiled `update` reads it


def tick(e: Emitter, dt: float) -> None:
    global gust
    gust = params.breeze * (1 + math.sin(0.9 * e.time) * math.cos(0.37 * e.time))
    e.rate = params.shedding * (70 + 60 * gust)


def init(p: Particle, t: float) -> None:
    p.tumble = fx.rand(2.5, 7)


def update(p: Particle, dt: float) -> None:
    if p.tumble == 0:
        return
    # Edge on, a petal slips sideways; face on, it catches the gust and the light.
    phase = p.tumble * p.age + p.id
    p.aspect = math.cos(phase)
    facing = abs(p.aspect)
    p.vx += (1.5 * gust * facing + 2 * math.sin(phase)) * dt
    light = 0.7 + 0.4 * facing
    p.r, p.g, p.b = light, light * light, light


def on_hit(p: Particle, nx: float, ny: float, nz: float) -> None:
    if p.tumble > 0:
        fx.emit("ripples", 1)
    p.tumble = p.spin = p.angle = 0
    p.aspect = 0.3  # it lies flat
