"""The names that Polymote predefines for scripts, for editors and type checkers."""

from typing import overload


class Particle:
    """One particle. It is valid only during the callback that it was passed to."""

    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    r: float
    g: float
    b: float
    a: float
    size: float
    aspect: float
    angle: float
    spin: float
    frame: float
    lifetime: float
    alive: bool
    @property
    def age(self) -> float: ...
    @property
    def progress(self) -> float: ...
    @property
    def id(self) -> int: ...
    # The emitter's attributes, from the effect file.
    def __getattr__(self, name: str) -> float: ...
    def __setattr__(self, name: str, value: float) -> None: ...


class Emitter:
    """The script's emitter. Only `setup` may set `capacity` and `integrate`."""

    capacity: int
    rate: float
    per_metre: float
    integrate: bool
    x: float
    y: float
    z: float
    @property
    def time(self) -> float: ...
    @property
    def alive(self) -> int: ...


class Params:
    """The effect file's parameters."""

    def __getattr__(self, name: str) -> float: ...


params: Params


class fx:
    """The host's functions."""

    PI: float
    @overload
    @staticmethod
    def rand() -> float: ...
    @overload
    @staticmethod
    def rand(lo: float, hi: float, /) -> float: ...
    @staticmethod
    def clamp(x: float, lo: float, hi: float, /) -> float: ...
    @staticmethod
    def mix(a: float, b: float, t: float, /) -> float: ...
    @staticmethod
    def smoothstep(lo: float, hi: float, x: float, /) -> float: ...
    @staticmethod
    def hsv(h: float, s: float, v: float, /) -> tuple[float, float, float]: ...
    @staticmethod
    def noise(x: float, y: float, z: float, /) -> float: ...
    @staticmethod
    def curl(x: float, y: float, z: float, /) -> tuple[float, float, float]: ...
    @staticmethod
    def emit(emitter: str, count: float, /) -> None: ...
    @staticmethod
    def event(name: str, /) -> None: ...


class body:
    """A behaviour's object. Angles are radians about each axis, applied Y, X, Z."""

    @staticmethod
    def translate(x: float, y: float, z: float, /) -> None: ...
    @staticmethod
    def translate_local(x: float, y: float, z: float, /) -> None: ...
    @staticmethod
    def rotate(x: float, y: float, z: float, /) -> None: ...
    @staticmethod
    def rotate_local(x: float, y: float, z: float, /) -> None: ...
    @staticmethod
    def set_euler(x: float, y: float, z: float, /) -> None: ...
    @staticmethod
    def position() -> tuple[float, float, float]: ...
    @staticmethod
    def teleport(x: float, y: float, z: float, /) -> None: ...


class keys:
    """The keyboard, for behaviours."""

    @staticmethod
    def held(name: str, /) -> bool: ...
    @staticmethod
    def pressed(name: str, /) -> bool: ...
    @staticmethod
    def released(name: str, /) -> bool: ...


class effects:
    """The effects that are attached to a behaviour's object."""

    @staticmethod
    def play(name: str, /) -> None: ...
    @staticmethod
    def stop(name: str, /) -> None: ...
    @staticmethod
    def burst(name: str, emitter: str, count: float, /) -> None: ...
    @staticmethod
    def set(name: str, param: str, value: float, /) -> None: ...
