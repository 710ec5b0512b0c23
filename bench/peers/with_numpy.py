"""The workloads in NumPy: whole columns at a time, in place where that is natural. The first argument is their type."""
import sys

import numpy as np

from arrays import DRAG, DT, GROUND, PULL, SOFTENING, SPRING, TABLE_HEIGHT, TABLE_RADIUS, WELLS, Column, run


def bounce(x: Column, y: Column, z: Column, vx: Column, vy: Column, vz: Column) -> None:
    vy -= PULL * DT
    x += vx * DT
    y += vy * DT
    z += vz * DT
    over_table = x * x + z * z < TABLE_RADIUS**2
    hits = np.flatnonzero((vy < 0) & ((over_table & (y < TABLE_HEIGHT)) | (y < GROUND)))
    level = np.where(over_table[hits], TABLE_HEIGHT, GROUND)
    y[hits] = level + SPRING * (level - y[hits])
    vy[hits] *= -SPRING


def swirl(x: Column, y: Column, z: Column, vx: Column, vy: Column, vz: Column) -> None:
    push_x = np.sin(0.7 * z) + np.cos(1.3 * y)
    push_y = np.full_like(y, -1)
    push_z = np.sin(0.9 * y) + np.cos(1.1 * x)
    for well_x, well_y, well_z, mass in WELLS:
        dx, dy, dz = well_x - x, well_y - y, well_z - z
        strength = mass / (dx * dx + dy * dy + dz * dz + SOFTENING)
        push_x += dx * strength
        push_y += dy * strength
        push_z += dz * strength
    kept = np.exp(-DRAG * DT * np.sqrt(vx * vx + vy * vy + vz * vz))
    for position, velocity, push in ((x, vx, push_x), (y, vy, push_y), (z, vz, push_z)):
        velocity += push * DT
        velocity *= kept
        position += velocity * DT


run({"bounce": bounce, "swirl": swirl}, sys.argv[1])
