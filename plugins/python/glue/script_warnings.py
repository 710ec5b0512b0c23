"""Sends Python's warnings through the `print` of the script that caused them, and so never straight to a terminal."""

import builtins
import sys
import warnings
from types import FrameType
from typing import Callable, TextIO

from .importer import Importer

_show_elsewhere = warnings.showwarning


def _printer_above(frame: FrameType | None) -> Callable[[str], None] | None:
    """That of the innermost script that is running or being compiled."""
    while frame is not None:
        owner = frame.f_locals.get("self") if frame.f_globals.get("Importer") is Importer else None
        names = owner.builtins if isinstance(owner, Importer) else frame.f_builtins
        if "__import__" in names and isinstance(getattr(names["__import__"], "__self__", None), Importer):
            printer = names["print"]
            return printer if callable(printer) else builtins.print
        frame = frame.f_back
    return None


def _show(message: Warning | str, category: type[Warning], filename: str, lineno: int, file: TextIO | None = None,
          line: str | None = None) -> None:
    if file is None and (printer := _printer_above(sys._getframe())):
        printer(f"{filename}:{lineno}: warning: {message}")
    else:
        _show_elsewhere(message, category, filename, lineno, file, line)


def route_warnings() -> None:
    warnings.showwarning = _show
