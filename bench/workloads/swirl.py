import math

from polymote import Particle, fx

DRAG, SOFTENING = 0.1, 0.5
WELLS = [(4, 3, 1, 6), (-3, 6, 2, 4), (0.5, 2, -5, 5)]  # x, y, z, mass


def squared(x: float, y: float, z: float) -> float:
    return x * x + y * y + z * z


def init(p: Particle, t: float) -> None:
    p.x, p.y, p.z = fx.rand(-4, 4), fx.rand(0, 8), fx.rand(-4, 4)


def update(p: Particle, dt: float) -> None:
    push_x = math.sin(0.7 * p.z) + math.cos(1.3 * p.y)
    push_y = -1.0
    push_z = math.sin(0.9 * p.y) + math.cos(1.1 * p.x)
    for well_x, well_y, well_z, mass in WELLS:
        x, y, z = well_x - p.x, well_y - p.y, well_z - p.z
        strength = mass / (squared(x, y, z) + SOFTENING)
        push_x += x * strength
        push_y += y * strength
        push_z += z * strength
    kept = math.exp(-DRAG * dt * math.sqrt(squared(p.vx, p.vy, p.vz)))
    p.vx = kept * (p.vx + push_x * dt)
    p.vy = kept * (p.vy + push_y * dt)
    p.vz = kept * (p.vz + push_z * dt)
    p.x, p.y, p.z = p.x + p.vx * dt, p.y + p.vy * dt, p.z + p.vz * dt
