// Scripts that must compile: classes of every usual kind.
#include "python/compiled.hpp"

namespace polymote::test {
namespace {

const std::vector<Compilable> classes_cases{
    {"operators", R"(
from aid import Vec
DOWN = Vec(0, -1)
def update(p, dt):
    at = Vec(p.x, p.y)
    same = at
    at += 2 * DOWN * dt - Vec(p.vx, 0) / 4
    if abs(at) > 1.5:
        at = -at.unit
    p.x, p.y = at
    p.r = same[0] + at @ DOWN + (at == same) + (at != DOWN) + bool(at) + (at * at).x + (at > DOWN) + len(at)
)",
     R"(
import math
class Vec:
    __slots__ = ("x", "y")
    def __init__(self, x=0.0, y=0.0): self.x, self.y = x, y
    def __add__(self, other): return Vec(self.x + other.x, self.y + other.y)
    def __iadd__(self, other):
        self.x += other.x
        self.y += other.y
        return self
    def __neg__(self): return type(self)(-self.x, -self.y)
    def __sub__(self, other): return self + -other
    def __mul__(self, other):
        if isinstance(other, (int, float)):
            return self.__class__(self.x * other, self.y * other)
        return Vec(self.x * other.x, self.y * other.y) if isinstance(other, Vec) else NotImplemented
    __rmul__ = __mul__
    def __truediv__(self, k): return Vec(*(part / k for part in self))
    def __matmul__(self, other): return sum(a * b for a, b in zip(self, other))
    def __abs__(self): return math.hypot(self.x, self.y)
    def __eq__(self, other): return self.x == other.x and self.y == other.y
    def __lt__(self, other): return abs(self) < abs(other)
    def __bool__(self): return self.x > 0
    def __len__(self): return 2
    def __getitem__(self, at): return self.parts()[at]
    def __iter__(self):
        yield self.x
        yield self.y
    def parts(self): return self.x, self.y
    @property
    def unit(self): return self / abs(self)
)"},
    {"members", R"(
class Gauge:
    LIMIT = 1.5
    ease = abs
    def __init__(self, level): self.level = level
    @property
    def level(self): return self.__level
    @level.setter
    def level(self, value): self.__level = min(value, self.LIMIT)
    @staticmethod
    def half(x): return x / 2
    @classmethod
    def full(cls): return cls(cls.LIMIT)
    def __call__(self, k): return self.ease(self.level) * k
    def __getattr__(self, name): return 7
class Spare:
    __slots__ = "used", "unused"
    def __init__(self): self.used = 1
STANDARD = Gauge(0.5)
read = STANDARD.__call__
def update(p, dt):
    gauge = Gauge(p.x)
    gauge.level += 1
    p.g = hasattr(p.x, "level") + hasattr(Spare(), "used") + 2 * hasattr(Spare(), "unused") + 4 * hasattr(Spare(), "no")
    p.r = gauge(2) + Gauge.half(p.y) + gauge.half(p.z) + Gauge.full().level + read(p.x) + gauge.unknown
)"},
    {"inheritance", R"(
from abc import ABC, abstractmethod
class Force(ABC):
    def __init__(self, strength):
        super().__init__()
        self.strength = strength
    @abstractmethod
    def apply(self, p, dt): p.heat += dt
class Drag(Force):
    def apply(self, p, dt): p.vx -= p.vx * self.strength * dt
class Pull(Force):
    def __init__(self, x, **rest):
        super().__init__(**rest)
        self.x = x
    def apply(self, p, dt):
        super().apply(p, dt)
        p.vx += (self.x - p.x) * self.strength * dt
FORCES = [Drag(2), Pull(1, strength=3)]
def tick(e, dt):
    FORCES[1].x += 1
def update(p, dt):
    for force in *FORCES, Pull(p.y, strength=0.5):
        force.apply(p, dt)
    FORCES[p.id % 2].apply(p, dt)
    p.r = isinstance(FORCES[0], Force) + isinstance(p.x, int | float) * 2
)"},
    {"a_method_as_the_callback", R"(
class Wind:
    def __init__(self): self.time = 0.0
    def tick(self, e, dt): self.time += dt
    def update(self, p, dt): p.x += self.time
wind = Wind()
tick, update = wind.tick, wind.update
)"},
    {"dataclasses", R"(
from dataclasses import InitVar, astuple, dataclass, field, replace
@dataclass(frozen=True, slots=True, order=True)
class Point:
    x: float = 0.0
    y: float = 1.0
    def __add__(self, other: "Point") -> "Point": return Point(self.x + other.x, y=self.y + other.y)
@dataclass
class Body:
    at: Point
    scale: InitVar[float] = 2
    trail: list[float] = field(default_factory=list)
    mass: float = field(init=False)
    drag: float = field(default=0.5, kw_only=True)
    def __iter__(self): yield from self.trail
    def __post_init__(self, scale): self.mass = self.at.x * scale
HOME = Body(Point(1, 2), drag=0.25)
def update(p, dt):
    body = Body(Point(p.x) + HOME.at, 3)
    body.trail.append(p.y)
    body.drag *= HOME.drag
    p.g, p.b = astuple(replace(body.at, y=p.z))
    p.r = body.mass + [v * 2 for v in body][0] + body.drag + (body.at == Point(p.x + 1, 3)) + (body.at < HOME.at)
)"},
    {"named_tuples", R"(
from collections import namedtuple
from typing import NamedTuple
Stop = namedtuple("Stop", "at value", defaults=[1.0])
class Vec(NamedTuple):
    x: float
    y: float = 0.0
    def __add__(self, other): return Vec(self.x + other.x, self.y + other.y)
    def __mul__(self, k): return Vec._make(part * k for part in self)
STOPS = [Stop(0, 0.5), Stop(at=1), Stop(2, 4)]
def update(p, dt):
    moved = Vec(p.x, p.y) + Vec(p.vx) * dt
    p.x, p.y = moved
    stop = STOPS[p.id % 3]
    p.r = stop.at + stop[1] + stop._replace(value=p.z).value + (moved == (p.x, p.y)) + len(moved) + max(moved)
)"},
    {"namespaces", R"(
from types import SimpleNamespace
config = SimpleNamespace(lift=2, inner=SimpleNamespace(drag=0.5))
class Limits:
    top = 1.25
def tick(e, dt):
    config.lift += 1
    Limits.top += dt
def update(p, dt):
    state = SimpleNamespace(y=p.y)
    state.y += config.lift * config.inner.drag * dt
    p.y = min(state.y, Limits.top)
)"},
    {"enums", R"(
from enum import Enum, IntEnum, auto
class Phase(Enum):
    RISING = auto()
    FALLING = auto()
class Frame(IntEnum):
    SPARK = 0
    SMOKE = 1
    ASH = 2
SPEEDS = {Phase.RISING: 1.0, Phase.FALLING: -2.0}
SIZES = (0.1, 0.2, 0.4)
def update(p, dt):
    phase = Phase.RISING if p.y < 0 else Phase.FALLING
    p.y += SPEEDS[phase] * dt
    match phase:
        case Phase.RISING: p.r = phase.value
        case _: p.r = phase is Phase.FALLING and phase != Phase.RISING
    frame = Frame(p.id % 3)
    p.frame = frame
    p.size = SIZES[frame] + (frame == Frame.ASH) + (p.frame >= Frame.SMOKE) + len(Frame) + sum(f * 2 for f in Frame)
)"},
    {"objects_through_loops_and_branches", R"(
class Vec:
    def __init__(self, x, y): self.x, self.y = x, y
    def __add__(self, other): return Vec(self.x + other.x, self.y + other.y)
    def __mul__(self, k): return Vec(self.x * k, self.y * k)
    def __radd__(self, zero): return self
POSTS = [Vec(1, 0), Vec(-1, 0.5), Vec(0, 2)]
def hit(p):
    for post in POSTS:
        if abs(post.x - p.x) < 0.4:
            return post
    return None
def update(p, dt):
    v = Vec(p.x, p.y)
    while v.x * v.x + v.y * v.y > 1:
        v = v * 0.7
    if (post := hit(p)) is not None:
        v = v + post
    total = sum(post * p.z for post in POSTS)
    p.r, p.g = v.x + total.x, v.y + total.y
)"},
};

INSTANTIATE_TEST_SUITE_P(Classes, Compiles, testing::ValuesIn(classes_cases), CaseName());

}  // namespace
}  // namespace polymote::test
