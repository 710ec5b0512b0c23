"""The objects behind generators, `map` and `filter`. ../generators.py says which form a generator takes."""

from ..terms import Symbol
from .classes import new_object
from .intrinsics import NIL, Value, op, stands_for
from .iteration import element, fold_started, has_element, new_iterator, source_element, source_has, spread, start, zip_


def new_generator(body: Value, source: Value) -> Value:
    generator = new_object(Symbol.GENERATOR)
    op.SET_RAW(generator, Symbol.BODY, body)
    op.SET_RAW(generator, Symbol.SOURCE, source)
    return generator


def new_listing(at: Value, arguments: Value, count: int) -> Value:
    iterator = new_iterator(listing_has, at, arguments)
    op.SET_RAW(iterator, Symbol.START, count)
    return iterator


def listing_has(iterator: Value, index: int) -> Value:
    return index < op.GET_RAW(iterator, Symbol.START)


def new_delegating(items: Value, arguments: Value) -> Value:
    iterator = new_iterator(delegate_has, delegate_element, arguments)
    op.SET_RAW(iterator, Symbol.TARGET, items)
    return iterator


def delegate_has(iterator: Value, index: int) -> Value:
    if op.GET_RAW(iterator, Symbol.START) is NIL:
        op.SET_RAW(iterator, Symbol.START, start(op.GET_RAW(iterator, Symbol.TARGET)(iterator)))
    return has_element(op.GET_RAW(iterator, Symbol.START), index)


def delegate_element(iterator: Value, index: int) -> Value:
    return element(op.GET_RAW(iterator, Symbol.START), index)


def new_mapping(function: Value, started: Value) -> Value:
    if op.GET_RAW(started, Symbol.BODY) is not NIL:
        return new_generator(relay_body, (mapping_step, function, started))
    iterator = new_iterator(source_has, mapped_element, started)
    op.SET_RAW(iterator, Symbol.TARGET, function)
    return iterator


def mapped_element(iterator: Value, index: int) -> Value:
    return op.GET_RAW(iterator, Symbol.TARGET)(source_element(iterator, index))


def relay_body(generator: Value, step: Value, state: Value) -> Value:
    """Folds another iterable with a relay: a step that captures a function, and the step to pass elements on to."""
    relay, function, started = op.GET_RAW(generator, Symbol.SOURCE)
    return fold_started(started, op.CLOSURE(relay, (function, step)), state)


def mapping_step(state: Value, item: Value) -> Value:
    function, step = op.CAPTURES()
    return step(state, function(item))


@stands_for("builtins.map")
def map_(function: Value, iterable: Value, /, *more: Value) -> Value:
    if op.COUNT(more) == 0:
        return new_mapping(function, start(iterable))
    return new_mapping(op.CLOSURE(call_with_items, function), start(zip_(iterable, *more)))


def call_with_items(items: Value) -> Value:
    return op.CAPTURES()(spread(items))


@stands_for("builtins.filter")
def filter_(test: Value, iterable: Value, /) -> Value:
    return new_generator(relay_body, (filter_step, test, start(iterable)))


def filter_step(state: Value, item: Value) -> Value:
    test, step = op.CAPTURES()
    return step(state, item) if (item if test is None else test(item)) else op.PACK(state, False)
