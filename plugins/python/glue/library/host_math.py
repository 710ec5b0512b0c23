"""More of `math`, in terms of the host's functions, so that it compiles and gives the same bits everywhere."""

from math import copysign, exp, fabs, inf, pow, sqrt
from math import hypot as _hypot
from math import log as _log
from typing import Iterable


def log(x: float, base: float | None = None, /) -> float:
    """The logarithm of x to the given base, or its natural logarithm."""
    return _log(x) if base is None else _log(x) / _log(base)


def hypot(x: float = 0.0, y: float | None = None, /, *rest: float) -> float:
    """The distance of a point from the origin."""
    length = fabs(x) if y is None else _hypot(x, y)
    for coordinate in rest:
        length = _hypot(length, coordinate)
    return length


def dist(p: Iterable[float], q: Iterable[float], /) -> float:
    """The distance between two points."""
    one, other = tuple(p), tuple(q)
    if len(one) != len(other):
        raise ValueError("both points must have the same number of dimensions")
    return hypot(*[float(a) - b for a, b in zip(one, other)])


def exp2(x: float, /) -> float:
    """2 raised to the power x."""
    return pow(2.0, x)


def log1p(x: float, /) -> float:
    """log(1 + x), accurate near zero: the quotient undoes the rounding of the sum."""
    total = 1.0 + x
    if total == 1.0 or total == inf:
        return float(x)
    return _log(total) * (x / (total - 1.0))


def expm1(x: float, /) -> float:
    """exp(x) - 1, accurate near zero."""
    power = exp(x)
    if power == 1.0:
        return float(x)
    return (power - 1.0) * (x / _log(power)) if fabs(x) < 1.0 else power - 1.0


# Above this, 1 is lost beside x * x.
_LARGE = 2.0**28
_LOG_2 = 0.6931471805599453


def asinh(x: float, /) -> float:
    """The inverse hyperbolic sine."""
    size = fabs(x)
    if size > _LARGE:
        return copysign(_log(size) + _LOG_2, x)
    return copysign(log1p(size + size * size / (1.0 + sqrt(1.0 + size * size))), x)


def acosh(x: float, /) -> float:
    """The inverse hyperbolic cosine."""
    if x > _LARGE:
        return _log(x) + _LOG_2
    excess = x - 1.0
    return log1p(excess + sqrt(excess) * sqrt(x + 1.0))


def atanh(x: float, /) -> float:
    """The inverse hyperbolic tangent."""
    size = fabs(x)
    if size >= 1.0:
        raise ValueError("math domain error")
    return copysign(0.5 * log1p(2.0 * size / (1.0 - size)), x)


EXPORTS = {function.__name__: function for function in (log, hypot, dist, exp2, log1p, expm1, asinh, acosh, atanh)}
