"""A small behaviour: it reads a key, changes its own state, turns and moves."""
from polymote import body, keys

speed = 1.0


def update(dt: float) -> None:
    global speed
    if not keys.held("down"):
        speed = min(speed + dt, 5)
    body.rotate(0, dt, 0)
    body.translate_local(0, 0, speed * dt)
