"""Source for the methods that the standard library generates, whose own source is gone or does too much to compile.

A stand-in does what its method would do. It is only ever lowered, and never called.
"""

import sys
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any, NamedTuple

from .terms import Symbol


class StandIn(NamedTuple):
    """The text defines `method`. Its globals are these names, and the built-in ones."""

    text: str
    names: dict[str, object] = {}
    defaults: tuple[object, ...] | None = None
    keyword_defaults: dict[str, object] | None = None


_NAMESPACE_INIT = StandIn("def method(self, /, **named):\n for name in named: setattr(self, name, named[name])")
CLASS_GETTER = StandIn("def method(self): return type(self)")


def attribute_getter(name: str) -> StandIn:
    return StandIn(f"def method(self): return self.{name}")


def plain_fields(kind: Any) -> tuple[str, ...] | None:
    """The names of a dataclass's fields, unless its __init__ takes more or fewer."""
    declared = next((vars(base)["__dataclass_fields__"] for base in kind.__mro__
                     if "__dataclass_fields__" in vars(base)), None)
    if declared is None:
        return None
    names = tuple(field.name for field in sys.modules["dataclasses"].fields(kind) if field.init)
    return names if len(names) == len(declared) else None


def _dataclass_init(owner: Any, function: FunctionType) -> StandIn | None:
    dataclasses: Any = sys.modules["dataclasses"]
    code = function.__code__
    this, *parameters = code.co_varnames[:code.co_argcount + code.co_kwonlyargcount]
    store = "_pm_store" if owner.__dataclass_params__.frozen else "_pm_set"
    names: dict[str, object] = {"_pm_store": object.__setattr__, "_pm_set": setattr, "_pm_missing": Symbol.MISSING}
    stored = dataclasses.fields(owner)
    taken = {field.name for field in stored if field.init}
    if (function.__qualname__ != f"{owner.__qualname__}.__init__"
            or not taken <= set(parameters) <= owner.__dataclass_fields__.keys()):
        return None  # it was made for another class
    lines = []
    for field in stored:
        name = value = field.name
        if field.default_factory is not dataclasses.MISSING:
            names[f"_pm_{name}_factory"] = field.default_factory
            value = f"_pm_{name}_factory()" + (f" if {name} is _pm_missing else {name}" if field.init else "")
        elif not field.init:
            if field.default is dataclasses.MISSING or "__slots__" not in vars(owner):
                continue  # the class's own attribute serves
            value = f"_pm_{name}_default"
            names[value] = field.default
        lines.append(f"{store}({this}, {name!r}, {value})")
    if "__post_init__" in code.co_names:
        only_passed = [name for name, field in owner.__dataclass_fields__.items()
                       if name in parameters and field not in stored]
        lines.append(f"{this}.__post_init__({', '.join(only_passed)})")

    def marked(default: object) -> object:
        return Symbol.MISSING if default is dataclasses._HAS_DEFAULT_FACTORY else default

    positional, keywords = parameters[:code.co_argcount - 1], parameters[code.co_argcount - 1:]
    signature = ", ".join([this, *positional, *(["*"] if keywords else []), *keywords])
    return StandIn(f"def method({signature}):\n " + "\n ".join(lines or ["pass"]), names,
                   tuple(map(marked, function.__defaults__ or ())),
                   {name: marked(default) for name, default in (function.__kwdefaults__ or {}).items()})


def _dataclass_comparison(code: CodeType) -> StandIn | None:
    operator = {"__eq__": "==", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}.get(code.co_name)
    if operator is None:
        return None
    compared = [name for name in code.co_names if name not in ("__class__", "NotImplemented")]
    mine, theirs = ("".join(f"{side}.{name}, " for name in compared) for side in ("self", "other"))
    result = f"({mine}) {operator} ({theirs})"
    if operator == "==" and sys.version_info >= (3, 13):
        result = "self is other or " + (" and ".join(f"self.{name} == other.{name}" for name in compared) or "True")
    return StandIn(f"def method(self, other):\n return ({result}) if type(other) is type(self) else NotImplemented")


def _named_tuple_method(function: FunctionType) -> StandIn | None:
    code = function.__code__
    cells = dict(zip(code.co_freevars, function.__closure__ or ()))
    names: dict[str, object] = {"_pm_new": tuple.__new__, "_pm_missing": Symbol.MISSING}
    if code.co_names == ("_tuple_new",) and code.co_filename == "<string>":
        fields = "".join(f"{field}, " for field in code.co_varnames[1:])
        return StandIn(f"def method(_cls, {fields}): return _pm_new(_cls, ({fields}))", names, function.__defaults__)
    if code.co_qualname == "namedtuple.<locals>._make":
        fields = "".join(f"_{at}, " for at in range(cells["num_fields"].cell_contents))
        return StandIn(f"def method(_cls, iterable):\n [{fields}] = iterable\n return _pm_new(_cls, ({fields}))", names)
    if code.co_qualname == "namedtuple.<locals>._replace" and (every := cells["field_names"].cell_contents):
        kept = "".join(f"_self[{at}] if {each} is _pm_missing else {each}, " for at, each in enumerate(every))
        return StandIn(f"def method(_self, /, *, {', '.join(every)}): return _self._make(_pm_iter(({kept})))",
                       names | {"_pm_iter": iter}, None, dict.fromkeys(every, Symbol.MISSING))
    return None


def stand_in_for(owner: type, name: str, function: object) -> StandIn | None:
    """For a method that is in the dictionary of `owner`, and has no source among the script's.

    A script can move a method or replace its code, so the code says what it does, and its name does not.
    """
    if owner is SimpleNamespace:
        return _NAMESPACE_INIT if name == "__init__" else None
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    if issubclass(owner, tuple) and "_fields" in vars(owner):
        return _named_tuple_method(function)
    if "__dataclass_fields__" in vars(owner) and code.co_qualname.startswith("__create_fn__."):
        return _dataclass_init(owner, function) if code.co_name == "__init__" else _dataclass_comparison(code)
    return None
