"""The arrow keys point the way, and the tank turns to it and gathers speed. Space fires."""

import math

from polymote import body, effects, fx, keys

MIN_SPEED, MAX_SPEED = 5.0, 20.0  # metres a second
ACCELERATION = 10
TURN_RATE = 5  # radians a second

speed = MIN_SPEED
heading = 0.0


def axis(plus: str, minus: str) -> int:
    return keys.held(plus) - keys.held(minus)


def steer(x: float, z: float, dt: float) -> None:
    """Turns towards a direction, the short way round."""
    global heading
    off = math.atan2(x, z) - heading
    off = math.atan2(math.sin(off), math.cos(off))
    heading += fx.clamp(off, -TURN_RATE * dt, TURN_RATE * dt)
    body.set_euler(0, heading, 0)


def update(dt: float) -> None:
    global speed
    x, z = axis("left", "right"), axis("up", "down")  # the camera looks along +Z, so +X is on the left
    throttle = 0.0
    if x or z:
        steer(x, z, dt)
        speed = min(speed + ACCELERATION * dt, MAX_SPEED)
        body.translate_local(0, 0, speed * dt)
        throttle = speed / MAX_SPEED
    else:
        speed = MIN_SPEED
    effects.set("exhaust", "throttle", throttle)
    if keys.pressed("space"):
        effects.play("gun")
