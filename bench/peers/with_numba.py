"""The workloads in Numba: a loop over columns. The first argument is "plain", or "tuned" for all that makes it quick.

Tuned, it keeps to float32, may reorder arithmetic, and does not check for division by zero.
"""
import math
import sys
from typing import Any

import numpy as np
from numba import njit

import arrays
from arrays import Column

TUNED = sys.argv[1] == "tuned"
real: Any = np.float32 if TUNED else np.float64
compiled = njit(fastmath=True, error_model="numpy") if TUNED else njit

DT, PULL, SPRING = real(arrays.DT), real(arrays.PULL), real(arrays.SPRING)
TABLE_HEIGHT, TABLE_RADIUS, GROUND = real(arrays.TABLE_HEIGHT), real(arrays.TABLE_RADIUS), real(arrays.GROUND)
DRAG, SOFTENING = real(arrays.DRAG), real(arrays.SOFTENING)
WELLS = np.array(arrays.WELLS, real)


@compiled
def bounce(xs: Column, ys: Column, zs: Column, vxs: Column, vys: Column, vzs: Column) -> None:
    for i in range(len(xs)):
        vy = vys[i] - PULL * DT
        x, y, z = xs[i] + vxs[i] * DT, ys[i] + vy * DT, zs[i] + vzs[i] * DT
        if vy < 0:
            if x * x + z * z < TABLE_RADIUS * TABLE_RADIUS and y < TABLE_HEIGHT:
                y, vy = TABLE_HEIGHT + SPRING * (TABLE_HEIGHT - y), -SPRING * vy
            elif y < GROUND:
                y, vy = GROUND + SPRING * (GROUND - y), -SPRING * vy
        xs[i], ys[i], zs[i], vys[i] = x, y, z, vy


@compiled
def swirl(xs: Column, ys: Column, zs: Column, vxs: Column, vys: Column, vzs: Column) -> None:
    for i in range(len(xs)):
        x, y, z, vx, vy, vz = xs[i], ys[i], zs[i], vxs[i], vys[i], vzs[i]
        push_x = math.sin(real(0.7) * z) + math.cos(real(1.3) * y)
        push_y = real(-1)
        push_z = math.sin(real(0.9) * y) + math.cos(real(1.1) * x)
        for well in range(len(WELLS)):
            dx, dy, dz = WELLS[well, 0] - x, WELLS[well, 1] - y, WELLS[well, 2] - z
            strength = WELLS[well, 3] / (dx * dx + dy * dy + dz * dz + SOFTENING)
            push_x += dx * strength
            push_y += dy * strength
            push_z += dz * strength
        kept = math.exp(-DRAG * DT * math.sqrt(vx * vx + vy * vy + vz * vz))
        vx, vy, vz = kept * (vx + push_x * DT), kept * (vy + push_y * DT), kept * (vz + push_z * DT)
        vxs[i], vys[i], vzs[i] = vx, vy, vz
        xs[i], ys[i], zs[i] = x + vx * DT, y + vy * DT, z + vz * DT


arrays.run({"bounce": bounce, "swirl": swirl}, real.__name__)
