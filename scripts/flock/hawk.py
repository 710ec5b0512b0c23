"""The hawk swoops through the flock. The birds learn where it is from the param that `tick` sets."""

import math

from polymote import Emitter, Particle, fx, params


def tick(e: Emitter, dt: float) -> None:
    if params.hunts > 0:
        fx.set_param("hawk_x", 1.5 * params.range * math.cos(0.55 * e.time))
        fx.set_param("hawk_y", 0.4 * params.range * math.sin(0.8 * e.time))
        fx.set_param("hawk_z", 0.6 * params.range * math.sin(1.1 * e.time))


def update(p: Particle, dt: float) -> None:
    p.vx, p.vy, p.vz = params.hawk_x - p.x, params.hawk_y - p.y, params.hawk_z - p.z  # turns the mesh
    p.x, p.y, p.z = params.hawk_x, params.hawk_y, params.hawk_z
    p.aspect = 0.6 + 0.45 * math.sin(6 * p.age)  # scales the mesh's height, which beats its wings
