"""Turns an exception into what the host shows: a message, the user's innermost line, and the stack."""

import itertools
from types import MemberDescriptorType, ModuleType, TracebackType
from typing import Collection, Iterable, NamedTuple

from .sources import GLUE_FOLDER

_MOST_FRAMES = 24


class Place(NamedTuple):
    file: str
    line: int
    name: str


class CallbackError(Exception):
    """Something has a callback's name, and cannot be that callback."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message)
        self.place = place


class UnreadableSource(ImportError):
    """The host could not read a file. Its message says all there is to say."""


def _did_you_mean(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # slow to import, and rarely needed

    nearest = get_close_matches(name, [each for each in known if not each.startswith("__")], 1)
    return f"; did you mean '{nearest[0]}'?" if nearest and nearest[0] != name else ""


def _missing_attribute(error: AttributeError) -> str:
    kind = type(error.obj)
    if kind.__module__ != "polymote":
        known = vars(error.obj) if kind is ModuleType else dir(error.obj)
        return f"AttributeError: {error}{_did_you_mean(error.name, known)}"
    fields = [name for name, member in vars(kind).items() if isinstance(member, MemberDescriptorType)]
    if error.name in fields:
        return f"this {kind.__name__} was kept past its callback; keep copies of the fields that you need instead"
    return f"{kind.__name__} has no field '{error.name}'{_did_you_mean(error.name, fields)}"


def _message(error: BaseException, innermost: TracebackType | None) -> str:
    title = type(error).__name__
    if isinstance(error, (CallbackError, UnreadableSource)):
        return str(error)
    if isinstance(error, SystemExit):
        return "SystemExit: a script cannot end the program; return from the function instead"
    if isinstance(error, SyntaxError):
        return f"{title}: {error.msg}"
    if isinstance(error, AttributeError) and error.name:
        return _missing_attribute(error)
    if isinstance(error, NameError) and error.name and innermost:
        frame = innermost.tb_frame
        known = [*frame.f_code.co_varnames, *frame.f_globals, *frame.f_builtins]
        return f"{title}: {error}{_did_you_mean(error.name, known)}"
    return f"{title}: {error}" if str(error) else title


def _stack(places: list[Place]) -> str:
    lines = []
    for place, repeats in itertools.groupby(places):
        count = len(list(repeats))
        lines.append(f"{place.file}:{place.line}: in {place.name}" + (f" ({count} times)" if count > 1 else ""))
    if len(lines) > _MOST_FRAMES:
        del lines[_MOST_FRAMES // 2:-_MOST_FRAMES // 2]
    return "\n".join(lines)


def explain(error: BaseException, trace: TracebackType | None, own_files: Collection[str],
            otherwise: Place) -> tuple[str, Place, str]:
    """The message, the place and the stack. The place is `otherwise` if none of the user's code was running."""
    places: list[Place] = []
    innermost = None
    while trace:
        code = trace.tb_frame.f_code
        if not code.co_filename.startswith((GLUE_FOLDER, "<frozen importlib")):
            places.append(Place(code.co_filename, trace.tb_lineno or code.co_firstlineno, code.co_name))
        innermost, trace = trace, trace.tb_next
    places.reverse()

    place = next((each for each in places if each.file in own_files), otherwise)
    if isinstance(error, CallbackError):
        place = error.place
    elif isinstance(error, SyntaxError) and error.filename in own_files:
        place = Place(error.filename or "", max(error.lineno or 0, 0), "")
    try:
        message = _message(error, innermost)
    except BaseException:  # the script's own __str__ or __dir__ may raise anything
        message = type(error).__name__
    return message, place, _stack(places)
