"""The layer check passes good includes and names bad ones."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HEADERS = ["host/include/polymote/abi.h", "host/common/files.hpp", "host/runtime/sim/effect.hpp",
           "plugins/lua/state.hpp", "host/runtime/asset/look.hpp", "tests/support/playground.hpp"]

GOOD = [
    ("host/runtime/sim/step.cpp", '#include "common/files.hpp"'),
    ("host/runtime/sim/step.cpp", '#include "effect.hpp"'),
    ("host/common/files.cpp", "#include <polymote/abi.h>"),
    ("host/common/files.cpp", '// #include "runtime/sim/effect.hpp"'),
    ("host/runtime/platform/linux/library.cpp", "#include <dlfcn.h>\nauto self = pthread_self();"),
    ("host/tools/platform/process.cpp", "#include <sys/wait.h>"),
    ("host/runtime/sim/step.cpp", "#include <thread>  // not pthread_create()"),
    ("plugins/lua/runtime.cpp", '#include <dlfcn.h>\nauto suffix = ".so";'),
    ("host/gl/renderer/quads.cpp", "#include <epoxy/gl.h>"),
    ("plugins/lua/engine.cpp", '#include "state.hpp"\n#include <lua.hpp>\n#include <polymote/abi.h>'),
]

BAD = [
    ("host/common/files.cpp", '#include "runtime/sim/effect.hpp"', "may include only"),
    ("host/common/files.cpp", "  #  include <runtime/sim/effect.hpp>", "may include only"),
    ("host/common/files.cpp", '#include "../runtime/sim/effect.hpp"', "may include only"),
    ("host/include/polymote/sdk.hpp", '#include "common/files.hpp"', "may include only"),
    ("host/tools/cli/main.cpp", '#include "support/playground.hpp"', "may include only"),
    ("host/runtime/sim/step.cpp", "#include <epoxy/gl.h>", "OpenGL"),
    ("host/tools/cli/main.cpp", "#include <lua5.4/lua.hpp>", "language runtime"),
    ("host/runtime/compiler/ir.cpp", '#include "runtime/asset/look.hpp"', "may include only"),
    ("host/runtime/script/plugins.cpp", "#include <dlfcn.h>", "operating system"),
    ("host/common/files.cpp", "#include <sys/stat.h>", "operating system"),
    ("host/runtime/core/watchdog.cpp", "#include <csignal>", "operating system"),
    ("host/runtime/core/watchdog.cpp", "auto self = pthread_self();", "uses pthread_self, but only"),
    ("host/runtime/sim/step.cpp", "__builtin_prefetch(row);", "operating system"),
    ("host/runtime/script/plugins.cpp", 'return suffix == ".so";', "operating system"),
    ("host/extra/more.cpp", "#include <vector>", "not a layer"),
    ("plugins/lua/engine.cpp", '#include "common/files.hpp"', "public ones"),
    ("plugins/python/engine.cpp", '#include "../lua/state.hpp"', "public ones"),
    ("examples/tiny/main.c", '#include "../../host/common/files.hpp"', "public ones"),
]


def check(source, text):
    with tempfile.TemporaryDirectory() as root:
        for name in [*HEADERS, source]:
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(f"// A file.\n{text}\n" if name == source else "")
        command = [sys.executable, Path(__file__).with_name("check_layers.py"), root]
        return subprocess.run(command, capture_output=True, text=True)


class CheckLayers(unittest.TestCase):
    def test_passes_good_includes(self):
        for source, text in GOOD:
            with self.subTest(source=source, text=text):
                result = check(source, text)
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_names_bad_includes(self):
        for source, text, why in BAD:
            with self.subTest(source=source, text=text):
                result = check(source, text)
                self.assertEqual(result.returncode, 1)
                self.assertIn(f"{source}:2: error:", result.stderr)
                self.assertIn(why, result.stderr)


if __name__ == "__main__":
    unittest.main()
