from polymote import Emitter, Particle, fx


def tick(e: Emitter, dt: float) -> None:
    e.x, e.per_metre = e.time, 3
    if e.alive == 20:
        fx.emit("stars", 2)


def init(p: Particle, t: float) -> None:
    p.y, p.vy = 0.1, fx.rand(-3, 1)
    p.lifetime = fx.rand(0.2, 0.5)
    if p.id % 7 == 0:
        fx.event("launch")


def update(p: Particle, dt: float) -> None:
    x, _, z = fx.curl(p.x, p.y, p.age)
    p.vx += x * dt
    p.vz += z * dt
    p.r *= 0.99
    if fx.noise(p.id, p.age * 9, 0) > 0.4:
        fx.emit("stars", 1.5)
    p.r += 0.001


def on_hit(p: Particle, nx: float, ny: float, nz: float) -> None:
    p.g = ny + nx - nz
    fx.event("bang" if p.vy > 1 else "tap")


def on_death(p: Particle) -> None:
    p.y += 1
    fx.emit("stars", fx.rand(0, 4))
    fx.event("boom")
