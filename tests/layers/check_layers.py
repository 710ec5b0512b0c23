"""Fails on an #include that goes against the project's layers. Usage: check_layers.py ROOT"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder of host/ may include itself and those before it.
LAYERS = [
    "include", "base", "loader", "kernel", "backends", "effect", "particles", "scene", "live", "api", "render",
    "draw", "bake", "viewer", "conformance", "bench", "cli",
]
FIRST_TO_DRAW = LAYERS.index("render")
CLIENTS = ["plugins", "scripts", "bench", "examples"]

SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".inc"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
OPENGL = re.compile(r"(epoxy|EGL|GL|GLES\d?|GLFW|KHR)/")
LANGUAGE_RUNTIME = re.compile(r"(.*/)?(lua\.h(pp)?|lauxlib\.h|lualib\.h|angelscript\.h|Python\.h)$|pybind11/")

Parts = tuple[str, ...]


def resolve(root: Path, source: Path, header: str) -> Parts:
    """The header's path from the root, or nothing if it is not one of the project's."""
    for folder in (source.parent, root / "host", root / "host/include", root / "tests", root):
        path = (folder / header).resolve()
        if path.is_file() and path.is_relative_to(root):
            return path.relative_to(root).parts
    return ()


def host_fault(layer: str, header: str, target: Parts) -> str | None:
    if layer not in LAYERS:
        return f"host/{layer} is not a layer; add it to LAYERS in {Path(__file__).name}"
    rank = LAYERS.index(layer)
    if target:
        allowed = target[0] == "host" and target[1] in LAYERS[:rank + 1]
        return None if allowed else f"host/{layer} may include only itself and the layers before it"
    if rank < FIRST_TO_DRAW and OPENGL.match(header):
        return "the simulation's layers may not use OpenGL"
    if LANGUAGE_RUNTIME.match(header):
        return "only plugins may use a language runtime"
    return None


def client_fault(folder: Parts, target: Parts) -> str | None:
    if target and target[:2] not in (folder, ("host", "include")):
        return f"{'/'.join(folder)} may include only its own headers and the public ones"
    return None


def faults(root: Path) -> Iterator[str]:
    for top in ["host", *CLIENTS]:
        for source in sorted(path for path in (root / top).rglob("*") if path.suffix in SUFFIXES):
            place = source.relative_to(root)
            for number, line in enumerate(source.read_text(errors="replace").split("\n"), 1):
                if not (match := INCLUDE.match(line)):
                    continue
                header = match[1]
                target = resolve(root, source, header)
                folder = place.parts[:2]
                if why := host_fault(folder[1], header, target) if top == "host" else client_fault(folder, target):
                    yield f"{place}:{number}: error: includes {header}, but {why}"


def main() -> int:
    if len(sys.argv) != 2 or not Path(sys.argv[1], "host").is_dir():
        print(__doc__, file=sys.stderr)
        return 2
    found = list(faults(Path(sys.argv[1]).resolve()))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
