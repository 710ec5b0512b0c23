"""One script's modules: its own copies of the helpers in its folder, of `math` and of `random`."""

import builtins
import gc
import itertools
import math
import os
import sys
from importlib.util import find_spec, resolve_name
from types import ModuleType
from typing import Any, Callable, Mapping, Sequence

from . import RESOURCES
from .errors import UnreadableSource
from .sources import GLUE_FOLDER, Source, source_of

LIBRARY = {name: Source(f"{GLUE_FOLDER}{name}.py", text) for name, text in RESOURCES["library"].items()}

_serials = itertools.count(1)


def module_with(name: str, members: Mapping[str, object]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(members)
    return module


class Importer:
    def __init__(self, path: str, read: Callable[[str], str], clock: Callable[[bool], None],
                 predefined: dict[str, object], host_math: dict[str, object]) -> None:
        """`clock` stops and starts the host's time limit."""
        self.sources: list[Source] = []
        self.assigned: set[str] = set()
        self.builtins: dict[str, object] = {**vars(builtins), **predefined}
        self.builtins["__import__"] = self._import
        self.suffix = f"#{next(_serials)}"
        self._path = path
        self._read = read
        self._clock = clock
        self._has_finalisers = False
        self._host_math = host_math
        self._modules = {"polymote": module_with("polymote", predefined)}
        self._shared_names: set[str] = set()
        self._executed: list[tuple[str, ModuleType]] = []

    def run_script(self) -> ModuleType:
        module = ModuleType(os.path.splitext(os.path.basename(self._path))[0])
        self._execute(module, source_of(self._path, self._read(self._path)))
        return module

    def close(self) -> None:
        """Frees the script's state now, where the cycle collector would take its time."""
        while self._executed:
            name, module = self._executed.pop()
            sys.modules.pop(name, None)
            vars(module).clear()
        self._modules.clear()
        if self._has_finalisers:
            self._has_finalisers = False
            gc.collect()  # or they would run later, on another script's clock

    def _execute(self, module: ModuleType, source: Source) -> None:
        self.sources.append(source)
        if not source.is_glue:
            self.assigned |= source.assigned
            self._has_finalisers |= "__del__" in source.text
        # `dataclasses` and `pickle` look a class's module up by name, so each copy needs a name of its own.
        name = module.__name__ + self.suffix
        vars(module).update(__name__=name, __file__=source.path, __builtins__=self.builtins)
        sys.modules[name] = module
        self._executed.append((name, module))
        exec(source.code, vars(module))

    def _import(self, name: str, globals: Mapping[str, Any] | None = None, locals: object = None,
                fromlist: Sequence[str] | None = (), level: int = 0) -> ModuleType:
        if level > 0:
            package = (globals or {}).get("__package__")
            if package:
                name = resolve_name("." * level + name, package)
            else:
                raise ImportError("a relative import works only inside a package; import the helper by its name")
        first, *rest = name.split(".")
        wanted = [name, *(f"{name}.{member}" for member in fromlist or ())]
        top = module = self._own(first, wanted)
        if top is None or module is None:
            return self._shared(name, fromlist or ())
        for part in rest:
            module = self._submodule(module, first, part, wanted)
            first += f".{part}"
            if module is None:
                raise ModuleNotFoundError(f"No module named {first!r}", name=first)
        for member in fromlist or ():
            if not hasattr(module, member):
                self._submodule(module, name, member, ())
        return module if fromlist else top

    def _shared(self, name: str, fromlist: Sequence[str]) -> ModuleType:
        """A large package takes seconds to import, and would stay broken for every script if it were interrupted."""
        module = sys.modules.get(name)
        if module is not None and getattr(module, "__dict__", {}).keys() >= set(fromlist):
            return builtins.__import__(name, None, None, fromlist)
        self._clock(False)
        try:
            return builtins.__import__(name, None, None, fromlist)
        finally:
            self._clock(True)

    def _own(self, name: str, wanted: Sequence[str]) -> ModuleType | None:
        """The top-level module of this name, unless it is one that all scripts share."""
        if name in self._modules:
            return self._modules[name]
        if name == "math":
            members = {key: value for key, value in self._host_math.items() if key != "random"}
            return self._with_library(name, {**vars(math), **members})
        if name == "random" and name in self._host_math:
            return self._with_library(name, {name: self._host_math[name]})
        if name in sys.builtin_module_names or name in self._shared_names:
            return None
        module = self._helper(name, wanted)
        if module is None and name in sys.modules:
            self._shared_names.add(name)
        return module

    def _with_library(self, name: str, members: dict[str, object]) -> ModuleType:
        """A module of the host's functions, completed by library source that imports them from it."""
        module = self._modules[name] = module_with(name, members)
        library = ModuleType(f"host_{name}")
        self._execute(library, LIBRARY[library.__name__])
        vars(module).update(library.EXPORTS)
        return module

    def _submodule(self, package: ModuleType, package_name: str, part: str,
                   wanted: Sequence[str]) -> ModuleType | None:
        name = f"{package_name}.{part}"
        if name not in self._modules and hasattr(package, "__path__") and self._helper(name, wanted):
            setattr(package, part, self._modules[name])
        return self._modules.get(name)

    def _stem(self, name: str) -> str:
        return os.path.join(os.path.dirname(self._path), *name.split("."))

    def _source_file(self, stem: str) -> str | None:
        """The host is asked first, as its files need not be on the disk. One that is there but unreadable counts."""
        try:
            self._read(f"{stem}.py")
        except UnreadableSource:
            return f"{stem}.py" if os.path.isfile(f"{stem}.py") else None
        return f"{stem}.py"

    def _is_folder(self, name: str, wanted: Sequence[str]) -> bool:
        """The host's files have no folders, except in that a module which is being imported lies inside one."""
        inside = (self._stem(module) for module in wanted if module.startswith(f"{name}."))
        return os.path.isdir(self._stem(name)) or any(map(self._source_file, inside))

    def _helper(self, name: str, wanted: Sequence[str]) -> ModuleType | None:
        stem = self._stem(name)
        module = ModuleType(name)
        if file := self._source_file(os.path.join(stem, "__init__")):
            vars(module).update(__package__=name, __path__=[])
        elif (file := self._source_file(stem)) and os.path.splitext(self._path)[0] != stem:
            module.__package__ = name.rpartition(".")[0]
        elif self._is_folder(name, wanted) and ("." in name or find_spec(name) is None):
            # As in Python, a plain folder is a package only if no module has its name.
            return self._modules.setdefault(name, module_with(name, {"__path__": []}))
        else:
            return None
        self._modules[name] = module
        try:
            self._execute(module, source_of(file, self._read(file)))
        except BaseException:
            del self._modules[name]
            raise
        return module
