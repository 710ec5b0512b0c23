"""The shape of the arms, which the stars and the clouds share."""

import math

from polymote import fx, params

SPIN = 0.085  # radians a second


def bell() -> float:
    """A random number from -1 to 1 that is most often near 0."""
    return fx.rand() - fx.rand()


def heading(id: int, radius: float) -> float:
    """The heading, at time 0 and at this radius, of the arm that a particle belongs to."""
    arms = int(params.arms)
    arm = id % arms
    kink = 0.22 * fx.noise(radius * 0.7, arm + 0.5, 0.5)
    return arm * (math.tau / arms) - params.twist * math.log(radius + 0.8) + kink
