# The names that Polymote predefines, for editors. 'polymote new' generates this file.
#
# An emitter's script may define:
#   def setup(e: Emitter) -> None
#       Runs once, before the first step.
#   def tick(e: Emitter, dt: float) -> None
#       Runs once a step, before the particles move.
#   def init(p: Particle, t: float) -> None
#       Runs at a particle's birth, in the emitter's frame.
#   def update(p: Particle, dt: float) -> None
#       Runs once a step for each live particle.
#   def on_hit(p: Particle, nx: float, ny: float, nz: float) -> None
#       Runs when a particle has bounced off a surface with this normal.
#   def on_death(p: Particle) -> None
#       Runs when a particle has expired or been killed.
#   def on_stop(e: Emitter) -> None
#       Runs once, before the first tick after the instance is told to stop.
#
# A behaviour may define:
#   def start() -> None
#       Runs once, before the first step.
#   def update(dt: float) -> None
#       Runs once a step, before the effects.

from typing import Any, Callable, overload


class Particle:
    """One particle."""
    x: float
    """Position, in metres."""
    y: float
    """Position, in metres; Y is up."""
    z: float
    """Position, in metres."""
    vx: float
    """Velocity, in metres a second."""
    vy: float
    """Velocity, in metres a second."""
    vz: float
    """Velocity, in metres a second."""
    r: float
    """Linear red; may exceed 1."""
    g: float
    """Linear green; may exceed 1."""
    b: float
    """Linear blue; may exceed 1."""
    a: float
    """Straight alpha."""
    size: float
    """Full width, in metres; mirrors when negative."""
    aspect: float
    """Height over width; mirrors when negative."""
    angle: float
    """Rotation, in radians."""
    spin: float
    """Radians a second."""
    frame: float
    """Flipbook frame."""
    lifetime: float
    """The age at which it dies, in seconds."""
    rx: float
    """Radians about X. It needs a mesh, rotation or tumble."""
    ry: float
    """Radians about Y. It needs a mesh, rotation or tumble."""
    rz: float
    """Radians about Z. It needs a mesh, rotation or tumble."""
    tumble_x: float
    """The rate of rx, in radians a second."""
    tumble_y: float
    """The rate of ry, in radians a second."""
    tumble_z: float
    """The rate of rz, in radians a second."""
    alive: bool
    """Set it to false to kill the particle."""

    @property
    def age(self) -> float:
        """Seconds since birth, at the end of this step."""

    @property
    def progress(self) -> float:
        """age / lifetime when the callback began."""

    @property
    def id(self) -> int:
        """The birth index within the emitter, from 0."""

    # Those that the effect file names.
    def __getattr__(self, name: str) -> float: ...
    def __setattr__(self, name: str, value: float) -> None: ...


class Emitter:
    """The script's emitter."""
    capacity: int
    """Most particles alive. Only setup may set it."""
    rate: float
    """Births a second."""
    integrate: bool
    """Whether the host moves and spins particles. Only setup may set it."""
    x: float
    """Position, in metres."""
    y: float
    """Position, in metres; Y is up."""
    z: float
    """Position, in metres."""

    @property
    def time(self) -> float:
        """The start of this step, in seconds."""

    @property
    def alive(self) -> int:
        """How many particles are alive."""
    per_metre: float
    """Births for each metre that the emitter travels."""

    @property
    def stopped(self) -> bool:
        """Whether the instance has been told to stop."""


class Params:
    """The effect's parameters."""

    # Those that the effect file names.
    def __getattr__(self, name: str) -> float: ...


params: Params


class fx:
    """The host's functions."""
    PI: float

    @overload
    @staticmethod
    def rand() -> float:
        """A random number from 0 up to, but not including, 1."""

    @overload
    @staticmethod
    def rand(lo: float, hi: float, /) -> float:
        """A random number from lo up to hi."""

    @staticmethod
    def clamp(x: float, lo: float, hi: float, /) -> float:
        """x, kept between lo and hi."""

    @staticmethod
    def mix(a: float, b: float, t: float, /) -> float:
        """a where t is 0, b where t is 1, and linear between and beyond."""

    @staticmethod
    def smoothstep(lo: float, hi: float, x: float, /) -> float:
        """0 below lo, 1 above hi, and a smooth rise between."""

    @staticmethod
    def hsv(h: float, s: float, v: float, /) -> tuple[float, float, float]:
        """Red, green and blue from a hue in turns, a saturation and a value."""

    @staticmethod
    def noise(x: float, y: float, z: float, /) -> float:
        """Smooth noise from -1 to 1, with features about one unit wide."""

    @staticmethod
    def curl(x: float, y: float, z: float, /) -> tuple[float, float, float]:
        """A swirling flow without sources or sinks, whose mean speed is 1."""

    @staticmethod
    def emit(emitter: str, count: float, /) -> None:
        """Requests births in an emitter of this effect, at the caller."""

    @overload
    @staticmethod
    def event(name: str, /) -> None:
        """Sends the embedding program a message with the caller's position."""

    @overload
    @staticmethod
    def event(name: str, value: float, /) -> None:
        """The same, with a number."""

    @staticmethod
    def set_param(name: str, value: float, /) -> None:
        """Sets a param for the whole instance, once setup, tick or on_stop returns."""

    @staticmethod
    def to_world(x: float, y: float, z: float, /) -> tuple[float, float, float]:
        """A point, from the frame of this callback's positions to the world."""

    @staticmethod
    def from_world(x: float, y: float, z: float, /) -> tuple[float, float, float]:
        """A point, from the world to the frame of this callback's positions."""

    @staticmethod
    def jump() -> None:
        """This particle's move in this callback is not swept, interpolated or trailed."""

    @staticmethod
    def sample(name: str, u: float, v: float, /) -> tuple[float, float, float, float]:
        """An image of [data], bilinear and clamped. (0, 0) is its top left pixel, and (1, 1) the last."""

    @staticmethod
    def sample_field(name: str, u: float, v: float, w: float, /) -> tuple[float, float, float]:
        """A field of [data], trilinear and clamped. (0, 0, 0) is its first cell, and (1, 1, 1) the last."""

    @staticmethod
    def rows(name: str, /) -> int:
        """How many rows an entry of [data] has, or vertices if it is a mesh."""

    @staticmethod
    def row(name: str, i: float, /) -> tuple[float, float, float, float]:
        """Row or vertex i, from 0. The index is rounded down and clamped."""

    @staticmethod
    def neighbours() -> int:
        """How many neighbours this particle has: the nearest max within the radius."""

    @staticmethod
    def neighbour(i: float, field: str, /) -> float:
        """A field of neighbour i, from 0 and nearest first, as it was when the step began."""


class body:
    """For behaviours only."""

    @staticmethod
    def translate(x: float, y: float, z: float, /) -> None:
        """Moves along the world's axes."""

    @staticmethod
    def translate_local(x: float, y: float, z: float, /) -> None:
        """Moves along its own axes; +Z is forward."""

    @staticmethod
    def rotate(x: float, y: float, z: float, /) -> None:
        """Turns about the world's axes, by radians applied Y, X, Z."""

    @staticmethod
    def rotate_local(x: float, y: float, z: float, /) -> None:
        """Turns about its own axes, by radians applied Y, X, Z."""

    @staticmethod
    def set_euler(x: float, y: float, z: float, /) -> None:
        """Sets the rotation, as radians applied Y, X, Z."""

    @staticmethod
    def position() -> tuple[float, float, float]:
        """The centre of the box's base."""

    @staticmethod
    def teleport(x: float, y: float, z: float, /) -> None:
        """Goes there at once, and leaves no particles on the way."""


class keys:
    """For behaviours only."""

    @staticmethod
    def held(name: str, /) -> bool:
        """Whether the key is down in this step."""

    @staticmethod
    def pressed(name: str, /) -> bool:
        """Whether it went down since the last step."""

    @staticmethod
    def released(name: str, /) -> bool:
        """Whether it came up since the last step."""


class effects:
    """For behaviours only."""

    @staticmethod
    def play(name: str, /) -> None:
        """Plays an attached effect from its start."""

    @staticmethod
    def stop(name: str, /) -> None:
        """Ends its births. Live particles play on."""

    @staticmethod
    def burst(name: str, emitter: str, count: float, /) -> None:
        """Adds births to one of its emitters."""

    @staticmethod
    def set(name: str, param: str, value: float, /) -> None:
        """Changes one of its params, within the param's range."""

    @staticmethod
    def set_scale(name: str, factor: float, /) -> None:
        """Shows the same picture at this size."""

    @staticmethod
    def set_mirror(name: str, mirror: bool, /) -> None:
        """Reflects its X axis, or not."""

    @staticmethod
    def set_tint(name: str, r: float, g: float, b: float, a: float, /) -> None:
        """Multiplies its colour and alpha."""

    @staticmethod
    def set_speed(name: str, factor: float, /) -> None:
        """Multiplies its time."""

    @staticmethod
    def set_density(name: str, factor: float, /) -> None:
        """Multiplies its rates and bursts."""


class _Game:
    """The functions of a program that embeds Polymote, where it has any."""

    def __getattr__(self, name: str) -> Callable[..., Any]: ...


game: _Game
