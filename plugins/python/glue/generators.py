"""Lowers generators. Each has two graphs: the call, which only makes an object, and the work that it puts off.

A kernel cannot suspend a function. The simplest generators need no suspending, since each element can be computed on
its own, and they become iterators. The others run inside out: see `fold` in models/iteration.py.
"""

import ast
from enum import Enum
from types import CodeType

from .functions import Function
from .graph import Label
from .sources import Definition
from .statements import Consumer
from .terms import Graph, Symbol

_STARRED_PARAMETERS = 0x04 | 0x08


class Form(Enum):
    """The values name the models that make the objects."""

    MAPPING = "new_mapping"  # (f(x) for x in source); the work is f
    LISTING = "new_listing"  # nothing but `yield a`, `yield b`; the work takes the iterator and an index
    DELEGATING = "new_delegating"  # nothing but `yield from items`; the work takes the iterator, and gives the items
    GENERAL = "new_generator"  # the work takes the generator, a step and a state


def _expressions(node: Definition) -> list[ast.expr]:
    """A function's statements other than its docstring, if they are all expressions."""
    body = node.body if isinstance(node, ast.FunctionDef) else []
    values = [each.value for each in body if isinstance(each, ast.Expr)]
    return [value for value in values if not isinstance(value, ast.Constant)] if len(values) == len(body) else []


def _form_of(node: Definition, code: CodeType) -> Form:
    if code.co_cellvars:
        return Form.GENERAL
    if isinstance(node, ast.GeneratorExp):
        return Form.MAPPING if len(node.generators) == 1 and not node.generators[0].ifs else Form.GENERAL
    values = _expressions(node)
    if not values or any(isinstance(each, ast.NamedExpr) for value in values for each in ast.walk(value)):
        return Form.GENERAL
    match values:
        case [ast.YieldFrom(ast.Tuple() | ast.List() | ast.Attribute())]:
            return Form.DELEGATING
    return Form.LISTING if all(isinstance(value, ast.Yield) for value in values) else Form.GENERAL


class Generator(Function):
    WORK_PARAMETERS = 3

    def lower_call(self, node: Definition) -> Graph:
        out, form = self.out, _form_of(node, self.code)
        self.open_captures()
        work = out.value("CLOSURE", out.constant("FUNCTION", self.source.identity(self.code) + 1), self.captures)
        if form is Form.MAPPING:
            self.leave(out.call(form.value, work, 0))
            return self.finish()
        arguments = out.value("NEW")
        for name, value in self.parameters(node).items():
            out.emit("SET_RAW", arguments, out.string(name), value)
        self.leave(out.call(form.value, work, arguments, out.integer(len(_expressions(node)))))
        return self.finish()

    def lower_work(self, node: Definition) -> Graph:
        form = _form_of(node, self.code)
        self.open_captures()
        self.declare({} if form is Form.MAPPING else self._saved_arguments())
        if form is Form.GENERAL:
            self.consumer = Consumer(step=1, state=2)
            self.body(node)
        elif isinstance(node, ast.GeneratorExp):
            self.assign(node.generators[0].target, 0)
            self.leave(self.lower(node.elt))
        else:
            self._choose(_expressions(node), index=1)
        return self.finish()

    def _saved_arguments(self) -> dict[str, int]:
        out, code = self.out, self.code
        arguments = out.value("GET_RAW", 0, out.symbol(Symbol.SOURCE))
        count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & _STARRED_PARAMETERS).bit_count()
        return {name: out.value("GET_RAW", arguments, out.string(name)) for name in code.co_varnames[:count]}

    def _choose(self, yields: list[ast.expr], index: int) -> None:
        """Returns the operand of the `yield` that the slot `index` counts to."""
        out = self.out
        for at, each in enumerate(yields):
            assert isinstance(each, (ast.Yield, ast.YieldFrom))
            following = Label()
            if at < len(yields) - 1:
                out.require(out.value("SAME", index, out.integer(at)), following)
            self.leave(self.lower(each.value) if each.value else out.none)
            out.place(following)
