from polymote import Particle, fx

PULL, SPRING = 9.8, 0.75
TABLE_HEIGHT, TABLE_RADIUS, GROUND = 3.4, 2, 0.4


def rebound(p: Particle, level: float) -> None:
    p.y, p.vy = level + SPRING * (level - p.y), -SPRING * p.vy


def init(p: Particle, t: float) -> None:
    p.x, p.y, p.z = fx.rand(-4, 4), fx.rand(GROUND, 8), fx.rand(-4, 4)
    p.vx, p.vy, p.vz = fx.rand(-0.1, 0.1), fx.rand(-5, 5), fx.rand(-0.1, 0.1)


def update(p: Particle, dt: float) -> None:
    p.vy -= PULL * dt
    p.x, p.y, p.z = p.x + p.vx * dt, p.y + p.vy * dt, p.z + p.vz * dt
    falling = p.vy < 0
    over_table = p.x * p.x + p.z * p.z < TABLE_RADIUS * TABLE_RADIUS
    if falling and over_table and p.y < TABLE_HEIGHT:
        rebound(p, TABLE_HEIGHT)
    elif falling and p.y < GROUND:
        rebound(p, GROUND)
