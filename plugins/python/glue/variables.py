"""Lowers reads and writes of variables. Python's own compiler has decided which is local, captured or global."""

import sys
from contextlib import contextmanager
from opcode import opmap
from types import CodeType
from typing import Iterator

from .graph import GraphWriter
from .sources import Source
from .terms import Symbol

# A list or dict comprehension then has no code of its own, and its variables are listed among its function's.
INLINES_COMPREHENSIONS = sys.version_info >= (3, 12)


def _also_global(code: CodeType) -> set[str]:
    """The variables of inlined comprehensions whose names mean a global in the rest of the function."""
    if not INLINES_COMPREHENSIONS or opmap["LOAD_FAST_AND_CLEAR"] not in code.co_code[::2]:
        return set()
    import dis  # slow to import, and rarely needed

    return {each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "STORE_GLOBAL")}


def _enclosing_class(code: CodeType) -> str:
    parts = code.co_qualname.split(".")
    classes = [part for part, following in zip(parts, parts[1:]) if "<" not in part and following != "<locals>"]
    return classes[-1].lstrip("_") if classes else ""


class Variables:
    """A local is a slot. A captured variable is a cell: an object that holds it under its name."""

    def __init__(self, source: Source, code: CodeType, out: GraphWriter) -> None:
        self.source = source
        self.code = code
        self.out = out
        self.captures = self.globals = out.nil
        self.slots: dict[str, int] = {}
        self.cells: dict[str, int] = {}
        # The locals that have a value on every path to the current instruction.
        self.bound: set[str] = set()
        self._reads_are_copied = ":=" in source.text

    def open_captures(self) -> None:
        self.captures = self.out.value("CAPTURES")
        self.globals = self.out.value("GET_RAW", self.captures, self.out.symbol(Symbol.GLOBALS))

    def declare(self, parameters: dict[str, int]) -> None:
        out, code = self.out, self.code
        not_local = _also_global(code).union(code.co_freevars)
        for name in code.co_freevars:
            self.cells[name] = out.value("GET_RAW", self.captures, out.string(name))
        for name in code.co_cellvars:
            if name not in not_local:
                self.cells[name] = out.value("NEW")
            if name in parameters:
                out.emit("SET_RAW", self.cells[name], out.string(name), parameters[name])
        for name in code.co_varnames:
            if name not in self.cells and name not in not_local:
                self.slots[name] = parameters[name] if name in parameters else out.slot()
        self.bound.update(parameters)

    @contextmanager
    def inner_scope(self, names: list[str]) -> Iterator[None]:
        """Inside it, these names are new variables that have no value yet."""
        out, outer = self.out, (self.slots, self.cells, self.bound)
        self.slots, self.cells, self.bound = dict(self.slots), dict(self.cells), set(self.bound)
        for name in map(self.mangled, names):
            self.bound.discard(name)
            if name in self.code.co_cellvars:
                self.slots.pop(name, None)
                self.cells[name] = out.value("NEW")
            else:
                self.slots[name] = out.value("MOVE", out.nil)
        yield
        self.slots, self.cells, self.bound = outer

    def mangled(self, name: str) -> str:
        """A private name as it is spelt outside its class."""
        if name.startswith("__") and not name.endswith("__") and (owner := _enclosing_class(self.code)):
            return f"_{owner}{name}"
        return name

    def load(self, name: str) -> int:
        out, name = self.out, self.mangled(name)
        if name in self.slots:
            slot = self.slots[name]
            if name not in self.bound:
                out.emit("BAIL_IF", out.value("SAME", slot, out.nil))
            # In `x + (x := 1)` the slot changes before the sum reads it.
            return out.value("MOVE", slot) if self._reads_are_copied else slot
        if name in self.cells:
            return out.value("GET", self.cells[name], out.string(name), fallback="absent")
        return out.value("GET", self.globals, out.string(name), fallback="builtin")

    def store(self, name: str, value: int) -> None:
        out, name = self.out, self.mangled(name)
        if name in self.slots:
            out.move(self.slots[name], value)
            self.bound.add(name)
        else:
            out.emit("SET_RAW", self.cells.get(name, self.globals), out.string(name), value)

    def closure(self, code: CodeType, defaults: dict[str, int]) -> int:
        """A function made of nested code and the variables that it captures."""
        out = self.out
        captures = out.value("NEW")
        out.emit("SET_RAW", captures, out.symbol(Symbol.GLOBALS), self.globals)
        for name, value in ({name: self.cells[name] for name in code.co_freevars} | defaults).items():
            out.emit("SET_RAW", captures, out.string(name), value)
        return out.value("CLOSURE", out.constant("FUNCTION", self.source.identity(code)), captures)
