"""Boids: each bird matches its neighbours' velocity, closes up with them, keeps its distance, and flees the hawk."""

import math

from polymote import Emitter, Particle, fx, params

ALIGN, GATHER, AVOID = 4, 3, 0.9
FLEE, RETURN = 6, 1.2
CRUISE = 5  # metres a second


def setup(e: Emitter) -> None:
    e.capacity = math.ceil(params.birds)


def update(p: Particle, dt: float) -> None:
    ax = ay = az = 0.0

    count = fx.neighbours()
    for i in range(count):
        dx, dy, dz = fx.neighbour(i, "x") - p.x, fx.neighbour(i, "y") - p.y, fx.neighbour(i, "z") - p.z
        pull = GATHER - AVOID / (dx * dx + dy * dy + dz * dz + 0.01)  # it pushes at close range
        ax += dx * pull + (fx.neighbour(i, "vx") - p.vx) * ALIGN
        ay += dy * pull + (fx.neighbour(i, "vy") - p.vy) * ALIGN
        az += dz * pull + (fx.neighbour(i, "vz") - p.vz) * ALIGN
    share = 1 / max(count, 1)

    hx, hy, hz = p.x - params.hawk_x, p.y - params.hawk_y, p.z - params.hawk_z
    from_hawk = math.sqrt(hx * hx + hy * hy + hz * hz + 0.01)
    flee = FLEE * max(params.fear - from_hawk, 0) / from_hawk

    from_roost = math.sqrt(p.x * p.x + p.y * p.y + p.z * p.z + 0.01)
    back = RETURN * max(from_roost - params.range, 0) / from_roost

    speed = math.sqrt(p.vx * p.vx + p.vy * p.vy + p.vz * p.vz + 0.01)
    thrust = 2 * (CRUISE - speed) / speed

    p.vx += (ax * share + hx * flee - p.x * back + p.vx * thrust) * dt
    p.vy += (ay * share + hy * flee - p.y * back + p.vy * thrust) * dt
    p.vz += (az * share + hz * flee - p.z * back + p.vz * thrust) * dt
    p.aspect = 0.9 + 0.75 * math.sin(18 * p.age + p.id)  # scales the mesh's height, which beats its wings
