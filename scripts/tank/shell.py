"""The shell bursts on whatever it hits."""

from polymote import Particle, fx

STAND_OFF = 0.4  # metres, so that the burst is not half inside the wall


def on_hit(p: Particle, nx: float, ny: float, nz: float) -> None:
    p.x += STAND_OFF * nx
    p.y += STAND_OFF * ny
    p.z += STAND_OFF * nz
    p.vx, p.vy, p.vz = nx, ny, nz  # the burst inherits this, and so spreads away from the wall
    fx.emit("smoke", 22)
    fx.emit("fire", 18)
    fx.emit("sparks", 70)
    fx.event("hit")
    p.alive = False
