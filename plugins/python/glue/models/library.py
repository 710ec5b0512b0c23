"""The parts of `bisect`, `dataclasses`, `itertools` and `operator` that turn up in per-particle code."""

from ..terms import Symbol
from .classes import getattr_
from .conversions import whole
from .intrinsics import NIL, Value, op, stands_for
from .iteration import collect, element, iter_, new_iterator
from .sequences import append, is_sequence, sequence_of, size


def bisect(items: Value, x: Value, lo: Value, hi: Value, key: Value, right: bool) -> Value:
    """It probes as Python does, so the items need not be sorted. Its rounds depend on the length alone."""
    if not is_sequence(items):
        op.UNSUPPORTED("bisect compiles only for a tuple or list; convert the value to one")
    lo, hi = whole(lo), size(items) if hi is None else whole(hi)
    op.BAIL_IF(lo < 0 or hi < 0)
    rounds = hi - lo
    while rounds > 0:
        if lo < hi:
            middle = (lo + hi) >> 1
            probe = items[middle] if key is None else key(items[middle])
            if (x < probe if right else not probe < x):
                hi = middle
            else:
                lo = middle + 1
        rounds >>= 1
    return lo


@stands_for("bisect.bisect_right")
def bisect_right(a: Value, x: Value, lo: Value = 0, hi: Value = None, *, key: Value = None) -> Value:
    return bisect(a, x, lo, hi, key, True)


@stands_for("bisect.bisect_left")
def bisect_left(a: Value, x: Value, lo: Value = 0, hi: Value = None, *, key: Value = None) -> Value:
    return bisect(a, x, lo, hi, key, False)


@stands_for("itertools.product")
def product(*iterables: Value, repeat: Value = 1) -> Value:
    op.BAIL_IF(whole(repeat) < 0)
    pools = sequence_of(Symbol.LIST)
    for iterable in (*iterables,):
        append(pools, collect(Symbol.TUPLE, iterable))
    rows: Value = [()]
    for pool in pools * repeat:
        shorter, rows = rows, []
        for row in shorter:
            for item in pool:
                append(rows, row + (item,))
    return iter_(rows)


@stands_for("itertools.pairwise")
def pairwise(iterable: Value, /) -> Value:
    if not is_sequence(iterable):
        op.UNSUPPORTED("pairwise compiles only for a tuple or list; convert the value to one")
    return new_iterator(pair_has, pair_element, iterable)


def pair_has(iterator: Value, index: int) -> Value:
    return index + 1 < size(op.GET_RAW(iterator, Symbol.SOURCE))


def pair_element(iterator: Value, index: int) -> Value:
    source = op.GET_RAW(iterator, Symbol.SOURCE)
    # Python keeps the item that it has read, whatever has become of the list since.
    first = element(source, 0) if index == 0 else op.GET_RAW(iterator, Symbol.START)
    op.SET_RAW(iterator, Symbol.START, element(source, index + 1))
    return first, element(source, index + 1)


@stands_for("operator.itemgetter")
def itemgetter(key: Value, /, *more: Value) -> Value:
    if op.COUNT(more) > 0:
        op.UNSUPPORTED("itemgetter compiles only with one key; use a lambda")
    return op.CLOSURE(captured_item, key)


@stands_for("operator.itemgetter.__call__")
def captured_item(container: Value, /) -> Value:
    return container[op.CAPTURES()]


def fields_of(instance: Value) -> Value:
    names = op.GET_RAW(op.GET_RAW(instance, Symbol.CLASS), Symbol.FIELDS)
    if names is NIL:
        op.UNSUPPORTED("this compiles only for a dataclass whose __init__ takes just its fields; name them yourself")
    return names


@stands_for("dataclasses.replace")
def replace(instance: Value, /, **changes: Value) -> Value:
    for name in fields_of(instance):
        if name not in changes:
            changes[name] = getattr_(instance, name)
    return instance.__class__(**changes)


@stands_for("dataclasses.astuple")
def astuple(obj: Value) -> Value:
    values = sequence_of(Symbol.TUPLE)
    for name in fields_of(obj):
        append(values, getattr_(obj, name))
        if not op.IS(values[-1], "INTEGER", "FLOAT", "BOOLEAN"):
            op.UNSUPPORTED("astuple compiles only for a dataclass of numbers; name the fields yourself")
    return values
