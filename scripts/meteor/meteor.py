"""The meteor steers for `target`, and bursts on whatever it meets first."""

import math

from polymote import Particle, fx, params

SPEED = 22  # metres a second


def update(p: Particle, dt: float) -> None:
    x, y, z = params.target_x - p.x, params.target_y - p.y, params.target_z - p.z
    distance = math.sqrt(x * x + y * y + z * z) + 0.001
    turn = min((1 + 30 / distance) * p.age * 3 * dt, 1)  # ever tighter, so that it cannot circle its target
    p.vx = fx.mix(p.vx, SPEED * x / distance, turn)
    p.vy = fx.mix(p.vy, SPEED * y / distance, turn)
    p.vz = fx.mix(p.vz, SPEED * z / distance, turn)


def on_hit(p: Particle, nx: float, ny: float, nz: float) -> None:
    fx.emit("scorch", 1)
    fx.emit("ring", 1)
    fx.event("impact")

    # The rest starts clear of the surface, and inherits a push away from it.
    p.x, p.y, p.z = p.x + 0.5 * nx, p.y + 0.5 * ny, p.z + 0.5 * nz
    p.vx, p.vy, p.vz = nx, ny, nz
    fx.emit("flash", 1)
    fx.emit("shock", 1)
    fx.emit("blast", 60)
    fx.emit("dust", 50)
    fx.emit("sparks", 160)
    fx.emit("rocks", 14)
    fx.emit("pebbles", 50)
    p.alive = False
