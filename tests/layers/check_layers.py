"""Fails on an #include or a system call that goes against the project's layers. Usage: check_layers.py ROOT"""
import re
import sys
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

# Each folder of host/, with those that it is built on. It may include them, and whatever they may include.
LAYERS: dict[str, list[str]] = {
    "include": [],
    "common": ["include"],
    "runtime/platform": ["common"],
    "runtime/core": ["runtime/platform"],
    "runtime/compiler": ["common"],
    "runtime/codegen": ["runtime/compiler", "runtime/platform"],
    "runtime/asset": ["common"],
    "runtime/script": ["runtime/asset", "runtime/codegen", "runtime/core"],
    "runtime/sim": ["runtime/script"],
    "runtime/draw": ["runtime/sim"],
    "runtime/api": ["runtime/draw"],
    "gl/base": ["common"],
    "gl/renderer": ["gl/base"],
    "tools/platform": ["common"],
    "tools/client": ["common"],
    "tools/scene": ["tools/client", "tools/platform"],
    "tools/session": ["tools/scene"],
    "tools/preview": ["tools/scene", "gl/base"],
    "tools/export": ["tools/preview"],
    "tools/viewer": ["tools/session", "tools/preview"],
    "tools/bench": ["tools/preview"],
    "tools/conformance": ["tools/platform", "runtime/script"],
    "tools/cli": ["tools/export", "tools/viewer", "tools/bench"],
}
MAY_USE_OPENGL = {"gl/base", "gl/renderer", "tools/preview", "tools/viewer", "tools/bench"}
MAY_CALL_THE_SYSTEM = {"runtime/platform", "tools/platform"}
CLIENTS = ["plugins", "scripts", "bench", "examples"]

SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".inc"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
OPENGL = re.compile(r"(epoxy|EGL|GL|GLES\d?|GLFW|KHR)/")
LANGUAGE_RUNTIME = re.compile(r"(.*/)?(lua\.h(pp)?|lauxlib\.h|lualib\.h|angelscript\.h|Python\.h)$|pybind11/")
SYSTEM_HEADER = re.compile(r"(sys|linux|asm|mach|mach-o|netinet|arpa)/|csignal$|"
                           r"(alloca|cpuid|dirent|dlfcn|elf|fcntl|link|malloc|poll|pthread|pwd|sched|semaphore"
                           r"|signal|spawn|termios|unistd|uv|windows)\.h$")
# What the compiler has built in, or what the standard headers happen to declare.
SYSTEM_CALL = re.compile(r'\b(__builtin_(prefetch|cpu_supports)|pthread_\w+|clock_gettime|sysconf|uselocale)(?=\()'
                         r'|"\.so"')

Parts = tuple[str, ...]


def reachable_layers() -> dict[str, set[str]]:
    """Raises CycleError if the layers have a cycle."""
    reachable: dict[str, set[str]] = {}
    for layer in TopologicalSorter(LAYERS).static_order():
        reachable[layer] = {layer}.union(*(reachable[below] for below in LAYERS[layer]))
    return reachable


REACHABLE = reachable_layers()


def layer_of(path: Parts) -> str | None:
    return next((layer for layer in LAYERS if "/".join(path).startswith(f"host/{layer}/")), None)


def resolve(root: Path, source: Path, header: str) -> Parts:
    """The header's path from the root, or nothing if it is not one of the project's."""
    for folder in (source.parent, root / "host", root / "host/include", root / "tests", root):
        path = (folder / header).resolve()
        if path.is_file() and path.is_relative_to(root):
            return path.relative_to(root).parts
    return ()


def system_fault(source: Parts) -> str | None:
    if source[0] != "host" or layer_of(source) in MAY_CALL_THE_SYSTEM:
        return None
    return f"only {' and '.join(sorted(MAY_CALL_THE_SYSTEM))} may depend on the operating system"


def host_fault(source: Parts, header: str, target: Parts) -> str | None:
    layer = layer_of(source)
    if layer is None:
        return f"its folder is not a layer; add it to LAYERS in {Path(__file__).name}"
    if target:
        allowed = REACHABLE[layer]
        return None if layer_of(target) in allowed else f"host/{layer} may include only {', '.join(sorted(allowed))}"
    if layer not in MAY_USE_OPENGL and OPENGL.match(header):
        return f"host/{layer} may not use OpenGL"
    if LANGUAGE_RUNTIME.match(header):
        return "only plugins may use a language runtime"
    return system_fault(source) if SYSTEM_HEADER.match(header) else None


def client_fault(folder: Parts, target: Parts) -> str | None:
    if target and target[:2] not in (folder, ("host", "include")):
        return f"{'/'.join(folder)} may include only its own headers and the public ones"
    return None


def faults(root: Path) -> Iterator[str]:
    for top in ["host", *CLIENTS]:
        for source in sorted(path for path in (root / top).rglob("*") if path.suffix in SUFFIXES):
            place = source.relative_to(root)
            for number, line in enumerate(source.read_text(errors="replace").split("\n"), 1):
                if (call := SYSTEM_CALL.search(line.partition("//")[0])) and (why := system_fault(place.parts)):
                    yield f"{place}:{number}: error: uses {call[0]}, but {why}"
                if not (match := INCLUDE.match(line)):
                    continue
                header = match[1]
                target = resolve(root, source, header)
                parts = place.parts
                if why := host_fault(parts, header, target) if top == "host" else client_fault(parts[:2], target):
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
