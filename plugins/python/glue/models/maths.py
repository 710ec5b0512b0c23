"""The `math` module. A particle bails wherever Python might raise an error, and the interpreter decides.

prelude.py generates the models that only check a host function's argument or result.
"""

from .conversions import real, rounded, whole
from .intrinsics import Value, host, op, stands_for


def finite(result: float) -> float:
    op.FAULT_IF(op.NOT(op.ABS_EXACT(result) < 1e999))
    return result


@stands_for("host.sqrt")
def sqrt(x: Value, /) -> Value:
    x = real(x)
    op.FAULT_IF(x < 0.0)
    return host.sqrt(x)


@stands_for("host.exp")
def exp(x: Value, /) -> Value:
    result = host.exp(real(x))
    op.FAULT_IF(result == 1e999)
    return result


def not_infinite(x: Value) -> Value:
    x = real(x)
    op.FAULT_IF(op.ABS_EXACT(x) == 1e999)
    return x


@stands_for("math.floor")
def floor(x: Value, /) -> Value:
    return rounded(x, op.FLOOR, "__floor__")


@stands_for("math.ceil")
def ceil(x: Value, /) -> Value:
    return rounded(x, op.CEIL, "__ceil__")


@stands_for("math.trunc")
def trunc(x: Value, /) -> Value:
    return rounded(x, op.TRUNC, "__trunc__")


@stands_for("math.fabs")
def fabs(x: Value, /) -> Value:
    return op.ABS_EXACT(real(x))


@stands_for("math.copysign")
def copysign(x: Value, y: Value, /) -> Value:
    y = real(y)
    op.FAULT_IF(y != y)  # a kernel does not keep the sign of a NaN
    return op.COPYSIGN(real(x), y)


@stands_for("math.isnan")
def isnan(x: Value, /) -> Value:
    x = real(x)
    return x != x


@stands_for("math.isinf")
def isinf(x: Value, /) -> Value:
    return fabs(x) == 1e999


@stands_for("math.isfinite")
def isfinite(x: Value, /) -> Value:
    return fabs(x) < 1e999


@stands_for("builtins.float.is_integer")
def is_integer(x: Value, /) -> Value:
    return op.FLOOR(x) == x and isfinite(x)


@stands_for("math.degrees")
def degrees(x: Value, /) -> Value:
    return real(x) * (180.0 / 3.141592653589793)


@stands_for("math.radians")
def radians(x: Value, /) -> Value:
    return real(x) * (3.141592653589793 / 180.0)


@stands_for("math.modf")
def modf(x: Value, /) -> Value:
    x = not_infinite(x)
    return op.COPYSIGN(x - op.TRUNC(x), x), op.TRUNC(x)


@stands_for("math.isclose")
def isclose(a: Value, b: Value, *, rel_tol: Value = 1e-9, abs_tol: Value = 0.0) -> Value:
    a, b, rel_tol, abs_tol = not_infinite(a), not_infinite(b), real(rel_tol), real(abs_tol)
    if rel_tol < 0.0 or abs_tol < 0.0:
        op.FAIL()
    gap = fabs(b - a)
    return a == b or gap <= fabs(rel_tol * b) or gap <= fabs(rel_tol * a) or gap <= abs_tol


@stands_for("math.gcd")
def gcd(*values: Value) -> Value:
    a = 0
    for b in (*values,):
        b = op.ABS_EXACT(whole(b))
        while b != 0:
            a, b = b, a % b
    return a


@stands_for("math.isqrt")
def isqrt(n: Value, /) -> Value:
    op.BAIL_IF(whole(n) >= 1 << 50)  # below that, the root of a float cannot round up to a whole number
    return op.TO_INTEGER(sqrt(n))


@stands_for("math.factorial")
def factorial(n: Value, /) -> Value:
    n, product = whole(n), 1
    op.BAIL_IF(n < 0 or n > 20)
    while n > 1:
        n, product = n - 1, product * n
    return product
