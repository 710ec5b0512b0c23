"""Makes the embedded modules importable. It is the first Python code that the plugin runs."""

import sys
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any


class Finder:
    """Finds and loads the modules of one embedded package."""

    def __init__(self, package: str, modules: dict[str, CodeType]) -> None:
        self.modules = {f"{package}.{name}": code for name, code in modules.items()}

    def find_spec(self: Any, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.modules else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.modules[module.__name__], vars(module))


def install(modules: dict[str, CodeType], resources: dict[str, Any]) -> str:
    """Returns the package's name, which differs for each copy of the plugin in this process."""
    name = "_polymote"
    while name in sys.modules:
        name += "_"
    package = sys.modules[name] = ModuleType(name)
    vars(package).update(__path__=[], RESOURCES=resources)
    sys.meta_path.insert(0, Finder(name, modules))
    return name
