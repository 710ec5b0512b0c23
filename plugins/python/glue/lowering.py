"""From a function's number to its graph."""

from .functions import Function
from .generators import Generator
from .sources import Source
from .terms import Graph

_GENERATOR = 0x20


def lower_function(source: Source, identity: int, models: dict[str, int]) -> Graph:
    """The graph for a function of this file, or with an odd number for the work of one that is a generator."""
    code = source.functions[identity & ~1]
    try:
        node = source.definition_of(code)
        if node and identity & 1:
            return Generator(source, code, models, Generator.WORK_PARAMETERS).lower_work(node)
        if node:
            lowering = Generator if code.co_flags & _GENERATOR else Function
            return lowering(source, code, models, code.co_argcount).lower_call(node)
        reason = "this kind of function cannot be compiled; use a plain `def`"
    except RecursionError:
        reason = "this function is nested too deeply to compile; split its longest expression or chain of `elif`"
    refusal = Function(source, code, models, 0)
    refusal.out.unsupported(reason)
    return refusal.finish()
