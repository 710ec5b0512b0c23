"""The names that have a special meaning in models. Only the type checker reads this file: models are never run."""

from typing import Any, Callable, TypeVar

# Any of a script's values.
Value = Any

_Model = TypeVar("_Model")

NIL: Value
op: Any
host: Any


def stands_for(*names: str) -> Callable[[_Model], _Model]:
    """Marks the model of library functions. "host.sin" is the host's sine as the plugin installs it in `math`."""
    return lambda model: model
