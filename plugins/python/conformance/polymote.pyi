"""The conformance suite's environment, for mypy."""

from typing import overload


class Cell:
    u: float
    v: float
    w: float
    n: int
    on: bool


class tuning:
    gain: float


class lab:
    OFFSET: float

    @overload
    @staticmethod
    def probe(x: float, /) -> float: ...
    @overload
    @staticmethod
    def probe(x: float, y: float, /) -> float: ...
    @staticmethod
    def split(x: float, /) -> tuple[float, float]: ...
    @staticmethod
    def judge(word: str, count: int, flag: bool, /) -> bool: ...
    @staticmethod
    def successor(count: int, /) -> int: ...
