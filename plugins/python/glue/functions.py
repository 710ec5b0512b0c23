"""Lowers whole functions: their parameters, and the bodies of comprehensions."""

import ast
import os
from types import CodeType
from typing import Callable

from .graph import GraphWriter, Label
from .sources import Definition, Source
from .statements import Statements
from .terms import Graph, Symbol
from .variables import INLINES_COMPREHENSIONS


class Function(Statements):
    def __init__(self, source: Source, code: CodeType, models: dict[str, int], parameter_count: int) -> None:
        super().__init__(source, code, GraphWriter(models, parameter_count, code.co_firstlineno))

    def finish(self) -> Graph:
        self.leave(self.out.none)
        return self.out.finish(self.code.co_name, os.fsencode(self.source.path), self.source.is_glue)

    def lower_call(self, node: Definition) -> Graph:
        """What happens when it is called."""
        self.open_captures()
        if not self.source.is_glue:
            self.out.call("expect_finalisers", self.globals)
        self.declare(self.parameters(node))
        self.body(node)
        return self.finish()

    def parameters(self, node: Definition) -> dict[str, int]:
        return self.bind(node.args) if isinstance(node, (ast.FunctionDef, ast.Lambda)) else {".0": 0}

    def body(self, node: Definition) -> None:
        if isinstance(node, ast.FunctionDef):
            self.block(node.body)
        elif isinstance(node, ast.Lambda):
            self.leave(self.lower(node.body))
        elif isinstance(node, ast.GeneratorExp):
            element = node.elt
            self._clauses(node.generators, self.load(".0"), lambda: self.produce(self.lower(element)))
        else:
            self.leave(self._collect(node, self.load(".0")))

    def ListComp(self, node: ast.ListComp | ast.DictComp) -> int:
        if not INLINES_COMPREHENSIONS:
            return self.comprehension(node)
        started = self.out.call("start", self.iterable(node.generators[0].iter))
        targets = [each.id for clause in node.generators for each in ast.walk(clause.target)
                   if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
        with self.inner_scope(targets):
            return self._collect(node, started)

    DictComp = ListComp

    def _collect(self, node: ast.ListComp | ast.SetComp | ast.DictComp, started: int) -> int:
        out = self.out
        if isinstance(node, ast.DictComp):
            made, key, value = out.call("new_dict"), node.key, node.value
            self._clauses(node.generators, started,
                          lambda: out.call("set_item", made, self.lower(key), self.lower(value)))
        else:
            made, element = self.sequence(Symbol.LIST, []), node.elt
            self._clauses(node.generators, started, lambda: out.call("append", made, self.lower(element)))
        return made

    def _clauses(self, clauses: list[ast.comprehension], started: int, innermost: Callable[[], object]) -> None:
        """`started` is the first clause's iterable."""
        clause, *inner = clauses

        def body(element: int) -> None:
            skip = Label()
            self.assign(clause.target, element)
            for test in clause.ifs:
                self.require(test, skip)
            if inner:
                self._clauses(inner, self.out.call("start", self.iterable(inner[0].iter)), innermost)
            else:
                innermost()
            self.out.place(skip)

        self.each(started, body)

    def bind(self, arguments: ast.arguments) -> dict[str, int]:
        """Matches a call's arguments to the parameters, and returns each parameter's slot."""
        out, code = self.out, self.code
        positional = code.co_argcount
        names = code.co_varnames[:positional + code.co_kwonlyargcount]
        slots = {name: at if at < positional else out.slot() for at, name in enumerate(names)}
        given, named = out.value("ARGUMENTS"), out.value("NAMED")
        count = out.value("COUNT", given)

        general, bound = Label(), Label()
        if not (arguments.vararg or arguments.kwonlyargs or arguments.kwarg):
            out.require(out.value("SAME", count, out.integer(positional)), general)
            out.branch(out.value("SAME", named, out.nil), bound, general)
        out.place(general)
        defaults = self.defaults(arguments)
        for at, name in enumerate(names):
            default = self.default(name, defaults.get(name))
            keywords = named if at >= code.co_posonlyargcount else out.nil
            out.move(slots[name], out.call("argument", slots[name], keywords, out.string(name), default))
        if arguments.vararg:
            slots[self.mangled(arguments.vararg.arg)] = self.rest(out.value("SLICE", given, out.integer(positional)))
        else:
            out.emit("BAIL_IF", out.value("LESS", out.integer(positional), count))
        by_name = [out.string(name) for name in names[code.co_posonlyargcount:]]
        if arguments.kwarg:
            slots[self.mangled(arguments.kwarg.arg)] = out.call("other_named", named, *by_name)
        else:
            out.call("refuse_other_named", named, *by_name)
        out.place(bound)
        return slots

    def default(self, name: str, written: ast.expr | None) -> int:
        """A parameter's default, or nil. It comes from the live function, where it may have been replaced."""
        return self.out.value("GET_RAW", self.captures, self.out.string(name))

    def rest(self, pack: int) -> int:
        """The value of `*args`."""
        return self.out.call("sequence_of", self.out.symbol(Symbol.TUPLE), pack)
