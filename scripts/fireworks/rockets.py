"""Rockets. Each picks the colour and the kind of its shell, which its stars inherit."""

from polymote import Emitter, Particle, fx, params

HUES = (0.99, 0.055, 0.55, 0.83, 0.36, 0.055, 0.64, 0.02)  # in turns; willows get the golds


def tick(e: Emitter, dt: float) -> None:
    e.rate = params.pace


def init(p: Particle, t: float) -> None:
    p.x = 66 * (p.id * 0.618 % 1 - 0.5)  # golden steps keep one rocket well away from the last
    p.hue = HUES[p.id % len(HUES)]
    p.kind = p.id % 4


def update(p: Particle, dt: float) -> None:
    fx.emit("glitter", 2)


def on_death(p: Particle) -> None:
    fx.emit("stars", params.stars)
    fx.emit("flash", 1)
    fx.event("boom")  # a game plays the sound here
