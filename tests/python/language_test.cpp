// Scripts that must compile: numbers, control flow, functions and the library.
#include "python/compiled.hpp"

namespace polymote::test {
namespace {

const std::vector<Compilable> language_cases{
    {"division_and_remainder", R"(
def update(p, dt):
    n = p.id - 18
    p.r, p.g, p.b = n // 4, n % -5, n / 8
    p.vy, p.vz = divmod(p.x, 0.3)
    p.a = 1.0 // 0.1 + p.y % -0.7
)"},
    {"powers", R"(
def update(p, dt):
    p.r = p.id ** 3 + 2 ** (p.id % 7) + (p.id + 1) ** -2
    p.g = abs(p.x) ** 1.5 + p.y ** 3 + pow(p.z, 4)
    p.b = pow(p.id + 3, 13, 97)
    p.heat **= 0.9
)"},
    {"bits", R"(
def scramble(n):
    n = (n * 1103515245 + 12345) & 0x7FFFFFFF
    n ^= n << 13 & 0xFFFFFFFF
    n |= ~n >> 29 & 3
    return n
def update(p, dt):
    p.r = scramble(scramble(p.id) + int(p.age * 60)) % 1000
)"},
    {"booleans_are_numbers", R"(
def update(p, dt):
    left, high = p.x < 0, p.y > 0
    p.r = left + high * 2 - (not left) / 4
    p.g = (left & high) is True
    p.b = (0.5, 1.5)[left ^ high] + -left + abs(high) + (left == 1) + (left < high) + fx.mix(1, 2, left)
    p.a = (p.z > 0) - (p.z < 0)
    p.alive = not (left and high and p.age > 0.1)
)"},
    {"short_circuit_values", R"(
def update(p, dt):
    p.r = p.id % 3 and p.x or -1
    p.g = (None if p.y < 0 else p.y) or 0.25
    p.b = -1 < p.x <= p.y != p.z
    if not (p.x > 1 or p.y > 1 and p.z < 0) or p.id in (3, 4) or p.id not in range(2, 30, 3):
        p.a *= 0.9
)"},
    {"rounding", R"(
import math
def update(p, dt):
    p.r = round(p.x * 2.5) + int(p.y * 3) + math.floor(p.z) + math.ceil(p.x) + math.trunc(p.y) + round(p.id / 2)
    p.g = round(p.x, 2) + round(p.y, ndigits=0) + float(p.id) + bool(p.id % 2) + (p.id / 3).is_integer()
    p.b, p.a = math.modf(p.z)
    p.vy, p.vz = round((p.id - 18) * 0.125, 2), round((p.id - 18) * 0.05, 1)
)"},
    {"maths", R"(
from math import *
def update(p, dt):
    u = p.x / 2.5
    p.r = sin(u) + cos(p.id) + tan(u) + asin(u) + acos(u) + atan(u) + atan2(p.y, u) + sinh(u) + cosh(u) + tanh(u)
    p.g = exp(u) + log(u + 1) + log(u + 2, 3) + log2(u + 1) + log10(u + 1) + pow(2, u) + cbrt(u) + fmod(p.y, 0.3)
    p.b = hypot(p.x, p.y) + hypot(p.x, p.y, p.z) + dist((p.x, p.y), (1, 2)) + fabs(u) + copysign(e, u) + degrees(u)
    p.a = log1p(u) + expm1(u) + exp2(u) + asinh(u) + acosh(u + 2) + atanh(u) + radians(p.id) + prod((u, 2, tau))
    p.vy = isnan(u) + isinf(u) + isfinite(u) + isclose(u, 0, abs_tol=0.3) + min(float("inf"), u)
    p.vz = gcd(p.id, 12) + isqrt(p.id) + factorial(p.id % 6)
)"},
    {"cosine_where_its_argument_reduction_ties", R"(
from math import cos
def update(p, dt):
    p.r = (cos(-p.heat / 2**51) - 1) * 1e16
)"},
    {"host_functions", R"(
def update(p, dt):
    p.r, p.g, p.b = fx.hsv(p.x, 0.5, 1)
    p.a = fx.clamp(p.y, 0, 1) + fx.smoothstep(-1, 1, p.z) * fx.PI + fx.hsv(p.y, 1, 1)[1] + fx.rand() * params.gain
)"},
    {"random", R"(
import random
from random import choice, gauss
TINTS = [(1, 0.5, 0), (0.2, 0.4, 1), (1, 1, 1)]
def update(p, dt):
    random.seed(3)
    p.r, p.g, p.b = choice(TINTS)
    p.x += gauss(0, 0.1) + random.uniform(-1, 1) + random.randint(1, 6) + random.randrange(0, 10, 2) + random.random()
    p.y = random.triangular(0, 2, 0.5) + random.expovariate(2) + random.normalvariate(mu=1, sigma=2)
    p.z = random.choices((1, 2, 3), weights=(5, 1, 2))[0] + random.getrandbits(5) + random.choice((-1, 1))
    p.vx = random.lognormvariate(0, 1) + random.paretovariate(3) + random.weibullvariate(1, 2)
)"},
    {"loops_with_else", R"(
def update(p, dt):
    for k in range(5, 0, -2):
        if p.x * k > 4:
            break
        if k == 3:
            continue
        p.r += k
    else:
        p.g += 1
    n = p.id % 6
    while n:
        n -= 1
        if n * p.y > 3:
            break
    else:
        p.b += 1
    p.a = n + k
)"},
    {"data_dependent_loops", R"(
def escape(x, y, most=12):
    a = b = 0
    for count in range(most):
        a, b = a * a - b * b + x, 2 * a * b + y
        if a * a + b * b > 4:
            return count
    return most
def update(p, dt):
    p.frame = escape(p.x, p.y)
    parts = 1 + p.id % 4
    for _ in range(parts):
        for j in range(int(abs(p.z) * 2)):
            p.x += j * dt / parts
    while True:
        x, y = fx.rand(-1, 1), fx.rand(-1, 1)
        if x * x + y * y < 1:
            break
    p.vx, p.vy = x, y
)"},
    {"arguments", R"(
def shape(x, /, gain=2, *more, bias: float = 0.5, **named):
    return x * gain + bias + sum(more) + named.get("extra", 0)
def traced(function):
    return lambda *arguments, **named: function(*arguments, **named) + 1
twice = traced(shape)
OPTIONS = {"bias": 3, "extra": 0.25}
def update(p, dt):
    p.r = shape(p.x) + shape(p.y, gain=p.z) + shape(p.x, 1, 2, 3, bias=dt)
    p.g = twice(*(p.x, p.y), **OPTIONS) + shape(1, x=5)
)"},
    {"closures", R"(
def scaled(k): return lambda x: lambda y: k * x + y
EASINGS = [lambda t: t * t, lambda t: 1 - t, lambda t, k=3: t * k]
triple = scaled(3)
def update(p, dt):
    total: float = 0
    def add(amount: float, times: int = 2) -> None:
        nonlocal total
        total += amount * times
    add(p.x)
    if p.y > 0:
        add(p.y, times=p.id)
    late = [lambda: k for k in range(3)]
    p.r = total + triple(p.x)(p.y) + late[0]() + EASINGS[p.id % 3](p.z)
)"},
    {"recursion_of_constant_depth", R"(
from math import sin
def octaves(x, depth):
    return sin(x) if depth == 0 else sin(x) + 0.5 * octaves(x * 2, depth - 1)
def update(p, dt):
    p.y += octaves(p.x, 4) * dt
)"},
    {"assignment_order", R"(
def update(p, dt):
    a, b = p.x, p.y
    a, b = b, a + b
    c = a + (a := a * 2) + a
    d = e = p.r = c
    if (gap := abs(d - e + p.z)) > 1:
        p.g = gap
    p.b = [last := v * 2 for v in (a, b)][0] + last
)"},
    {"match", R"(
def update(p, dt):
    match p.id % 5:
        case 0 | 1: p.r = 0.1
        case 2 if p.x > 0: p.r = 0.2
        case other: p.r = other
    match (p.x > 0, p.id % 2):
        case (True, 0): p.g = 1
        case (False, odd): p.g = 2 + odd
        case _: p.g = 4
)"},
    {"strings_as_tags", R"(
MODE = "rise"
SPEEDS = {"rise": 1, "fall": -2.5}
def update(p, dt):
    phase = "fall" if p.y > 0 else MODE
    if phase == "fall" and MODE in ("rise", "hover"):
        p.r *= 0.5
    p.y += SPEEDS[phase] * dt
    for axis in "xz":
        setattr(p, axis, getattr(p, axis) * 0.9)
)"},
    {"rare_paths_are_replayed", R"(
def update(p, dt):
    assert p.size > 0, "no size"
    try:
        p.r = 1 / (p.id - 7)
    except ZeroDivisionError:
        p.r = -1
    finally:
        p.g += 1
    if p.id == 3 and p.age < 0.03:
        print("rare", p.id)
        p.b = (p.id << 70) / 2.0**69
)"},
    {"a_handler_changes_a_global", R"(
level = 1.0
def update(p, dt):
    global level
    try:
        p.r = level / (p.id - 7)
    except ZeroDivisionError:
        level += 1
)"},
    {"globals_that_tick_changes", R"(
import aid
count, calm, target = 0, True, (0, 0)
weights = [1, 2]
settings = {"pull": 1}
def tick(e, dt):
    global count, calm, target
    count += 1
    calm = count % 3 != 0
    target = (count, e.time)
    weights[count % 2] += 1
    settings["pull"] *= 1.5
    aid.level += 1
def update(p, dt):
    p.x += (target[0] - p.x) * weights[p.id % 2] * dt if calm else settings["pull"] + aid.read()
    for _ in range(count % 4):
        p.y += target[1]
)",
     "level = 0\ndef read(): return level"},
    {"tick_replaces_functions_and_grows_lists", R"(
wells = []
def push(x): return x
def tick(e, dt):
    global push, abs
    if len(wells) < 3:
        wells.append(e.time)
    else:
        push = lambda x: -x
        abs = lambda x: 7
def update(p, dt):
    for well in wells:
        p.x += push(well - p.x) * dt + abs(p.y)
)"},
    {"scratch_globals", R"(
buffer = [0.0, 0.0]
def measure(p):
    global reach
    reach = p.x * p.x
    buffer[0], buffer[1] = p.y, p.z
def update(p, dt):
    measure(p)
    p.r = reach + buffer[0] - buffer[-1]
)"},
    {"library_names_are_not_trusted", R"(
from math import cos as sin
def max(a, b): return a + b
range = lambda n: (n, n)
def update(p, dt):
    for k in range(3):
        p.x = max(sin(p.x), k)
)"},
    {"functional_tools", R"(
import functools, operator
def line(slope, x, offset=0): return slope * x + offset
steep = functools.partial(line, 3, offset=1)
def update(p, dt):
    here = p.x, p.y, p.z
    p.r = steep(p.x) + functools.reduce(operator.mul, here) + sum(map(operator.mul, here, here))
    p.g = sum(filter(lambda v: v > 0, here)) + max(map(abs, here))
)"},
    {"ramps_with_the_standard_library", R"(
import colorsys
from bisect import bisect, bisect_left
from itertools import pairwise, product
STOPS = [(-1.5, 0), (-0.5, 1), (0.25, 0.5), (1.5, 3)]
EDGES = [at for at, _ in STOPS]
def update(p, dt):
    p.r, p.g, p.b = colorsys.hsv_to_rgb(abs(p.x), 0.5, 1)
    p.frame = bisect(EDGES, p.y) + 10 * bisect_left(STOPS, p.z, key=lambda stop: stop[0])
    for (lo, first), (hi, second) in pairwise(STOPS):
        if lo <= p.x < hi:
            p.a = fx.mix(first, second, (p.x - lo) / (hi - lo))
    p.size = min(abs(p.x - i) + abs(p.y - j) for i, j in product((-1, 1), repeat=2))
)"},
    {"tuples_and_lists", R"(
STOPS = [0.0, 0.5, 2, 4.5, 9]
def update(p, dt):
    first, *middle, last = STOPS
    (a, b), c = (p.x, p.y), p.z
    values = [a, *middle[1:], b] + [c] * 2
    values[0] += last
    values[p.id % 3] = first
    values.append(values.pop(1))
    values.insert(1, STOPS[-1 - p.id % 2])
    values += (dt,)
    values.reverse()
    p.r = sum(v * k for k, v in enumerate(values[::-2], start=1)) + len(values)
    p.g = ((a, b) < (b, c)) + ([a, 1] == [a, True]) + ((1,) == [1]) + STOPS.index(2) + values.count(c) + (not values)
    for lo, hi in zip(STOPS, STOPS[1:]):
        if lo <= abs(a) < hi:
            p.b = hi - lo
    for v in reversed(STOPS[:-2]):
        p.a = p.a * 0.5 + v
)"},
    {"lists_are_shared_not_copied", R"(
def nudge(v, dt):
    for i in range(len(v)):
        v[i] += dt
def update(p, dt):
    position = [p.x, p.y]
    alias, copy = position, list(position)
    if p.z > 0:
        nudge(alias, dt)
    grid = [[0] * 2] * 2
    grid[0][1] = p.z
    p.x, p.y = position
    p.r = copy[0] + grid[1][1] + (alias is position) + (copy is position)
)"},
    {"dicts_and_sets", R"(
KINDS = [{"mass": 1, "tint": (1, 0, 0)}, {"mass": 2.5, "tint": (0, 0.5, 1)}]
BONUS = {0: 0.5, 3: 1.5, 10: 2}
CORNERS = {(0, 0): 1, (0, 1): 2, (1, 0): 3.5, None: 4, 0.5: 5}
PRIMES = {2, 3, 5, 7}
def update(p, dt):
    kind = KINDS[p.id % 2]
    p.r, p.g, p.b = kind["tint"]
    force = dict(x=p.x, y=-p.y)
    force["x"] /= kind["mass"]
    doubled = {name: 2 * value for name, value in force.items()}
    p.vx = sum(doubled.values()) + len(force) + ("z" in force) + BONUS.get(p.id, -1) + sum(k for k in BONUS)
    p.vy = CORNERS.get((p.id % 2, p.x > 0), 0) + CORNERS[None] + (p.id in PRIMES) + (p.id in {1, 4}) + (p.id in BONUS)
)"},
    {"comprehensions", R"(
WELLS = [(1, 0, 2), (-1, 1, 0.5), (0, -1, 1)]
TURN = ((0.8, -0.6), (0.6, 0.8))
def update(p, dt):
    x = p.x
    p.vx, p.vy = (sum(m * v for m, v in zip(row, (p.x, p.y))) for row in TURN)
    near = [k for x, y, k in WELLS if abs(x - p.x) < 1.5]
    p.r = sum(near) + len(near) + x
    p.g = sum([[i * j * p.z for i in range(2)] for j in range(3)][2]) + sum(i * j for i in range(3) for j in range(i))
    p.b, _, p.a = min(WELLS, key=lambda well: (well[0] - p.x) * (well[0] - p.x))
    p.z = max((k for x, _, k in WELLS if x > p.x), default=-1) + next((y for x, y, _ in WELLS if x < p.y), 9)
)"},
    {"scopes_of_comprehensions", R"(
k = 0.25
def make(n):
    def inner(p): return sum([n * 2 for n in (p.x, p.y)]) + n
    return inner
closed = make(3)
SCALES = [lambda x: x * i for i in range(3)]
class Base:
    def at(self, v): return v * 2
class Private(Base):
    def all(self, p): return [Base.at(self, __v) for __v in (p.x, p.y)]
def rows(p):
    yield [v + 1 for v in (p.x, p.y)]
def update(p, dt):
    p.r = sum([k * p.x for k in (1, 2)]) + k + closed(p) + SCALES[0](p.y) + Private().all(p)[1]
    v = p.z
    p.g = sum([v for v in (v, 2 * v)]) + v + sum([sum(v * w for w in (1, 2)) for v in (p.x, p.y)]) + v
    for i in range(1 + p.id % 3):
        p.b += [[i + j for i in (j, p.x)][1] for j in (i, 2)][0] + {i: i * p.y for i in range(2)}[1] + i
    p.a = sum(max([j * s for j in row]) for row in rows(p) for s in (1, -1))
    one, two, three = (lambda: 1), (lambda: 2), (lambda: [lambda: p.x for _ in (1,)][0]())
    p.vy = one() + 10 * two() + three()
)"},
    {"sum_rounds_each_addition", R"(
def tick(e, dt):
    assert sum([0.1] * 10) == 0.9999999999999999 and sum([1e100, 1.0, -1e100]) == 0 and sum([[1]], start=[]) == [1]
def update(p, dt):
    p.r = sum((1e17, p.x, -1e17)) + sum([p.y, p.z], start=1)
)"},
    {"the_rest_of_the_manual", R"(
import operator, random
from math import *
FLAGS = frozenset({(0, 1), (1, 1)})
def update(p, dt):
    values = [p.x]
    values.extend((p.y, p.z))
    other = values.copy()
    other[0] = operator.add(p.x, 1) + operator.sub(p.y, 2) + operator.truediv(p.z, 3) + operator.neg(p.x)
    table = {"a": p.x, 2: p.y}
    p.r = sum(other) + values[operator.index(p.id % 3)] + len(table.keys()) + next(iter(tuple(values)))
    p.g = (type(p.x) is float) + ((p.id % 2, 1) in FLAGS) + (p.id >> 1) + (+p.x) + sqrt(2 + p.x * p.x)
    random.setstate(random.getstate())
    p.b = random.choices((1, 2), cum_weights=(1, 3), k=2)[1] + random.expovariate()
    if p.id < 0:
        raise ValueError("never")
)"},
    {"generators_stay_lazy", R"(
def corners(p):
    yield p.x
    if p.y > 0:
        yield from (fx.rand(), p.z)
    yield fx.rand()
def update(p, dt):
    p.r = any(fx.rand() < 0.3 for _ in range(4)) + all(fx.rand() < 0.8 for _ in range(4)) * 2
    scale = 1
    late = (v * scale for v in (p.x, p.y))
    scale = 5
    p.g = sum(late) + any(v > 0.5 for v in corners(p))
    for k, v in enumerate(p.vy + fx.rand() for _ in range(3)):
        p.vy = v * k - fx.rand()
    p.b = len(list(zip(map(lambda k: fx.rand(), range(3)), range(1)))) + fx.rand()
)"},
    {"sorting", R"(
from operator import itemgetter
def update(p, dt):
    p.r, p.g, p.b = sorted((p.x, p.y, p.z))
    pairs = [(round(p.x), 1), (round(p.y), 2), (round(p.z), 3)]
    pairs.sort(key=lambda pair: pair[0], reverse=True)
    p.frame = pairs[0][1] + min(pairs)[1] * 10 + max(pairs, key=itemgetter(0))[1] * 100
)"},
};

INSTANTIATE_TEST_SUITE_P(Language, Compiles, testing::ValuesIn(language_cases), CaseName());

}  // namespace
}  // namespace polymote::test
