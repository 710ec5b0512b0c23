"""The emitter follows the laser's spot: `per_metre` lays the molten line, and `tick` asks for the rest."""

import aim
from polymote import Emitter, fx, params


def setup(e: Emitter) -> None:
    e.x, e.y, e.z = aim.target(0)


def tick(e: Emitter, dt: float) -> None:
    e.x, e.y, e.z = aim.target(e.time + dt)
    sputter = 1 + 2 * fx.noise(e.time * 9, 0.5, 0.5)
    fx.emit("sparks", max(sputter, 0.2) * 450 * params.power * dt + fx.rand())  # rounded fairly
    fx.emit("flare", 1)
    if fx.rand() < 25 * dt:
        fx.emit("fumes", 1)
