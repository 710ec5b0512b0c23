"""Build step: writes the glue package, as bytecode, into a C++ file. Usage: embed.py OUTPUT."""

import marshal
import sys
from pathlib import Path
from types import CodeType

from glue.prelude import lower_models

GLUE = Path(__file__).parent / "glue"


def compiled(file: Path) -> CodeType:
    code: CodeType = compile(file.read_bytes(), f"<polymote>/{file.name}", "exec")
    return code


def texts(folder: str) -> dict[str, str]:
    return {file.stem: file.read_text("utf-8") for file in sorted((GLUE / folder).glob("[a-z]*.py"))}


def as_cpp(data: bytes) -> str:
    escaped = ("".join(f"\\{byte:o}" for byte in data[at:at + 64]) for at in range(0, len(data), 64))
    literal = "\n".join(f'"{line}"' for line in escaped)
    return ("#include <string_view>\n"
            "namespace polymote::python {\n"
            f"std::string_view embedded_glue() {{ return {{\n{literal}, {len(data)}}}; }}\n"
            "}\n")


def main() -> None:
    modules = {file.stem: compiled(file) for file in sorted(GLUE.glob("[a-z]*.py")) if file.stem != "prelude"}
    resources = lower_models(texts("models")) | {"library": texts("library")}
    bundle = (modules.pop("bootstrap"), modules, resources)
    Path(sys.argv[1]).write_text(as_cpp(marshal.dumps(bundle)), "ascii")


if __name__ == "__main__":
    main()
