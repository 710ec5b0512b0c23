"""Lowers whole functions: their parameters, and the bodies of generators and comprehensions."""

import ast
from types import CodeType
from typing import Callable, TypeGuard

from .graph import GraphWriter, Label
from .sources import Comprehension, Definition, Source
from .statements import Consumer, Statements
from .terms import Graph, Symbol

_VARARGS, _VARKEYWORDS, _GENERATOR = 0x04, 0x08, 0x20


def _maps_elements(node: Definition | None, code: CodeType) -> TypeGuard[ast.GeneratorExp]:
    """Whether it gives one element for each of its source's, and keeps nothing between them. Loops can pause those."""
    return (isinstance(node, ast.GeneratorExp) and len(node.generators) == 1 and not node.generators[0].ifs
            and not code.co_cellvars)


class Function(Statements):
    def __init__(self, source: Source, code: CodeType, models: dict[str, int], parameter_count: int) -> None:
        super().__init__(source, code, GraphWriter(models, parameter_count, code.co_firstlineno))

    def finish(self) -> Graph:
        self.leave(self.out.none)
        return self.out.finish(self.code.co_name, self.source.path, self.source.is_glue)

    def lower_call(self, node: Definition) -> Graph:
        """What happens when it is called."""
        self.open_captures()
        parameters = self.bind(node.args) if isinstance(node, (ast.FunctionDef, ast.Lambda)) else {".0": 0}
        if _maps_elements(node, self.code):
            self.leave(self.out.call("new_iterator", self.out.model("source_has"), self._second_graph(), 0))
        elif self.code.co_flags & _GENERATOR:
            self._make_generator(parameters)
        else:
            self.declare(parameters)
            self._body(node)
        return self.finish()

    def lower_generator(self, node: Definition) -> Graph:
        """A generator's body, as a function of the generator, a step and a state. See `fold` in the models."""
        out, code = self.out, self.code
        self.consumer = Consumer(step=1, state=2)
        self.open_captures()
        arguments = out.value("GET_RAW", 0, out.symbol(Symbol.SOURCE))
        count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & (_VARARGS | _VARKEYWORDS)).bit_count()
        self.declare({name: out.value("GET_RAW", arguments, out.string(name)) for name in code.co_varnames[:count]})
        self._body(node)
        return self.finish()

    def lower_element(self, node: ast.GeneratorExp) -> Graph:
        """One element of a generator that maps elements, as a function of the iterator and an index."""
        self.open_captures()
        self.declare({})
        self.assign(node.generators[0].target, self.out.call("source_element", 0, 1))
        self.leave(self.lower(node.elt))
        return self.finish()

    def _make_generator(self, parameters: dict[str, int]) -> None:
        out = self.out
        arguments = out.value("NEW")
        for name, value in parameters.items():
            out.emit("SET_RAW", arguments, out.string(name), value)
        self.leave(out.call("new_generator", self._second_graph(), arguments))

    def _second_graph(self) -> int:
        return self.out.value("CLOSURE", self.out.constant("FUNCTION", self.source.identity(self.code) + 1),
                              self.captures)

    def _body(self, node: Definition) -> None:
        out = self.out
        if isinstance(node, ast.FunctionDef):
            self.block(node.body)
        elif isinstance(node, ast.Lambda):
            self.leave(self.lower(node.body))
        elif isinstance(node, ast.GeneratorExp):
            element = node.elt
            self._clauses(node, 0, lambda: self.produce(self.lower(element)))
        elif isinstance(node, ast.DictComp):
            made, key, value = out.call("new_dict"), node.key, node.value
            self._clauses(node, 0, lambda: out.call("set_item", made, self.lower(key), self.lower(value)))
            self.leave(made)
        else:
            made, element = self.sequence(Symbol.LIST, []), node.elt
            self._clauses(node, 0, lambda: out.call("append", made, self.lower(element)))
            self.leave(made)

    def _clauses(self, node: Comprehension, at: int, innermost: Callable[[], object]) -> None:
        if at == len(node.generators):
            innermost()
            return
        clause = node.generators[at]

        def body(element: int) -> None:
            skip = Label()
            self.assign(clause.target, element)
            for test in clause.ifs:
                self.require(test, skip)
            self._clauses(node, at + 1, innermost)
            self.out.place(skip)

        self.each(self.out.call("start", self.iterable(clause.iter)) if at else self.load(".0"), body)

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


def lower_function(source: Source, identity: int, models: dict[str, int]) -> Graph:
    """The graph for a function of this file, or for the body of one that is a generator."""
    code = source.functions[identity & ~1]
    try:
        node = source.definition_of(code)
        if identity & 1 and _maps_elements(node, code):
            return Function(source, code, models, 2).lower_element(node)
        if node and identity & 1:
            return Function(source, code, models, 3).lower_generator(node)
        if node:
            return Function(source, code, models, code.co_argcount).lower_call(node)
        reason = "this kind of function cannot be compiled; use a plain `def`"
    except RecursionError:
        reason = "this function is nested too deeply to compile; split its longest expression or chain of `elif`"
    refusal = Function(source, code, models, 0)
    refusal.out.unsupported(reason)
    return refusal.finish()
