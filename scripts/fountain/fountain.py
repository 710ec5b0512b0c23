"""A fountain: a tall plume inside a turning crown of jets. The drops bounce on the pedestal and on the floor."""

import math

from polymote import Particle, fx, params

RADIUS, TOP = 1.4, 0.8  # the pedestal, as fountain.toml draws it
JETS, NOZZLES = 10, 18  # the nozzles that are not jets feed the plume


def launch(p: Particle, heading: float, offset: float, outward: float, upward: float) -> None:
    """Throw a drop up and out, from `offset` metres off the pedestal's middle."""
    dx, dz = math.cos(heading), math.sin(heading)
    p.x, p.y, p.z = dx * offset, TOP, dz * offset
    p.vx = dx * outward * params.pressure
    p.vy = upward * params.pressure
    p.vz = dz * outward * params.pressure


def paint(p: Particle, phase: float, shine: float) -> None:
    """Swing from blue through violet to gold, and back, as `phase` grows. Colours above 1 glow."""
    warmth = 0.5 + 0.5 * math.sin(phase)
    p.r = shine * (0.15 + 6 * warmth * warmth)
    p.g = shine * (0.7 + 6 * (warmth - 0.5) * (warmth - 0.5))
    p.b = shine * (6.5 - 6 * warmth * warmth)


def init(p: Particle, t: float) -> None:
    """Runs once for each drop, at its birth time `t`."""
    nozzle = p.id % NOZZLES
    stray = fx.rand()
    lift = fx.rand()
    phase = t * params.drift
    if nozzle < JETS:
        heading = nozzle * (math.tau / JETS) + 0.15 * t + fx.rand(0, 0.025)
        launch(p, heading, 1.1, 2.3 + 0.06 * stray, 6.7 + 0.08 * lift)
        phase += 3.4 + 0.6 * p.x
    else:
        heading = fx.rand(0, math.tau)
        launch(p, heading, 0.05, 0.05 + 1.3 * stray * stray, 9.3 + 0.9 * (lift - stray))
    p.spring = params.bounce * fx.rand(0.8, 1.15)

    grain = fx.rand()
    if grain < 0.06:  # a few are wisps of mist
        p.size = 0.7
        paint(p, phase, 0.008)
    else:
        p.size = 0.035 + 0.05 * grain * grain * grain
        paint(p, phase, fx.rand(0.5, 2.2))


def update(p: Particle, dt: float) -> None:
    """Runs for every drop in every step."""
    p.vy -= params.gravity * dt
    p.x += p.vx * dt
    p.y += p.vy * dt
    p.z += p.vz * dt

    surface = TOP if p.x * p.x + p.z * p.z < RADIUS * RADIUS else 0.0
    if p.y < surface:
        p.y = surface
        p.vy = -p.spring * p.vy

    p.aspect = 1 + 0.45 * abs(p.vy)  # a fast drop is a streak
    p.a = min(p.lifetime - p.age, 1.0)  # it fades in its last second
