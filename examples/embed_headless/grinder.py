from polymote import Emitter, Particle, fx, game, params

wind: float = 0.0


# The game is asked once a step. Calling it from update would keep update in the interpreter.
def tick(e: Emitter, dt: float) -> None:
    global wind
    wind = game.wind()


def init(p: Particle, t: float) -> None:
    p.vx = params.speed * fx.rand(0.5, 1)
    p.vy = fx.rand(0, 2)


def update(p: Particle, dt: float) -> None:
    p.vx += wind * dt


def on_hit(p: Particle, nx: float, ny: float, nz: float) -> None:
    fx.event("landed")
    p.alive = False
