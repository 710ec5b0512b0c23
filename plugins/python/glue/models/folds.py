"""The built-in functions that consume an iterable. Each is a step for `fold`."""

from ..terms import Symbol
from .classes import base_of
from .conversions import whole
from .intrinsics import NIL, Value, op, stands_for
from .iteration import collect, fold, make_range
from .operators import is_greater, is_less
from .sequences import append, sequence_of, size


def sum_step(total: Value, item: Value) -> Value:
    return op.PACK(total + item, False)


@stands_for("builtins.sum")
def sum_(iterable: Value, /, start: Value = 0) -> Value:
    op.BAIL_IF(op.IS(start, "STRING"))
    return fold(iterable, sum_step, start)


def product_step(product: Value, item: Value) -> Value:
    return op.PACK(product * item, False)


@stands_for("math.prod")
def prod(iterable: Value, /, *, start: Value = 1) -> Value:
    return fold(iterable, product_step, start)


def any_step(state: bool, item: Value) -> Value:
    true = not not item
    return op.PACK(true, true)


@stands_for("builtins.any")
def any_(iterable: Value, /) -> Value:
    return fold(iterable, any_step, False)


def all_step(state: bool, item: Value) -> Value:
    true = not not item
    return op.PACK(true, not true)


@stands_for("builtins.all")
def all_(iterable: Value, /) -> Value:
    return fold(iterable, all_step, True)


def or_default(result: Value, default: Value) -> Value:
    if result is not NIL:
        return result
    if default is Symbol.MISSING:
        op.FAIL()
    return default


def first_step(state: Value, item: Value) -> Value:
    return op.PACK(item, True)


@stands_for("builtins.next")
def next_(iterator: Value, default: Value = Symbol.MISSING, /) -> Value:
    if base_of(iterator) is not Symbol.ITERATOR and base_of(iterator) is not Symbol.GENERATOR:
        op.UNSUPPORTED("next compiles only for an iterator that was made in this call; use an index")
    return or_default(fold(iterator, first_step, NIL), default)


def reduce_step(state: Value, item: Value) -> Value:
    return op.PACK(item if state is NIL else op.CAPTURES()(state, item), False)


@stands_for("functools.reduce")
def reduce(function: Value, iterable: Value, initial: Value = Symbol.MISSING, /) -> Value:
    result = fold(iterable, op.CLOSURE(reduce_step, function), NIL if initial is Symbol.MISSING else initial)
    return or_default(result, Symbol.MISSING)


@stands_for("builtins.min")
def min_(*values: Value, key: Value = None, default: Value = Symbol.MISSING) -> Value:
    return extreme(is_less, key, default, *values)


@stands_for("builtins.max")
def max_(*values: Value, key: Value = None, default: Value = Symbol.MISSING) -> Value:
    return extreme(is_greater, key, default, *values)


def extreme(beats: Value, key: Value, default: Value, *values: Value) -> Value:
    count = op.COUNT(values)
    if count == 0 or count > 1 and default is not Symbol.MISSING:
        op.FAIL()
    first, second = op.PICK(values, 0), op.PICK(values, 1)
    if count == 2 and key is None:
        return op.SELECT(not beats(second, first), first, second)
    search = op.NEW()
    op.SET_RAW(search, "beats", beats)
    op.SET_RAW(search, "key", key)
    return or_default(fold(first if count == 1 else (*values,), op.CLOSURE(extreme_step, search), NIL), default)


def extreme_step(best: Value, item: Value) -> Value:
    search = op.CAPTURES()
    if search.key is None:
        return op.PACK(item if best is NIL or search.beats(item, best) else best, False)
    score = search.key(item)
    if best is NIL or search.beats(score, search.score):
        search.score, best = score, item
    return op.PACK(best, False)


def require_ordered(key: Value) -> None:
    """Every stable sort gives the same answer, as long as the keys have a total order."""
    if op.GET_RAW(key, Symbol.CLASS) is Symbol.TUPLE:
        for part in key:
            require_ordered(part)
    elif op.IS(key, "INTEGER", "FLOAT", "BOOLEAN"):
        op.BAIL_IF(key != key)
    else:
        op.UNSUPPORTED("sorting compiles only by numbers or tuples of them; give a key that is one")


def swap_if(condition: bool, sequence: Value, at: int) -> None:
    before, after = sequence[at - 1], sequence[at]
    sequence[at - 1], sequence[at] = op.SELECT(condition, after, before), op.SELECT(condition, before, after)


@stands_for("builtins.sorted")
def sorted_(iterable: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    items, keys = collect(Symbol.LIST, iterable), sequence_of(Symbol.LIST)
    for item in items:
        append(keys, item if key is None else key(item))
        require_ordered(keys[-1])
    beats = is_greater if whole(reverse) else is_less
    for last in make_range(1, size(items)):
        for at in make_range(last, 0, -1):
            misplaced = beats(keys[at], keys[at - 1])
            swap_if(misplaced, keys, at)
            swap_if(misplaced, items, at)
    return items
