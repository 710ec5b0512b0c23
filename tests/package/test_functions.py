"""The installed CMake functions, in a project that has no C++."""
import json
import shutil
import unittest

from outside import SOURCE, Outside

# It prints "0 0 1" if the sum is taken in order, the product is rounded, and denormals are kept.
ARITHMETIC = """
#include <polymote/native_effect.h>
#include <stdio.h>
const pm_native_effect* pm_native_effect_entry(void) {
  volatile double inputs[] = {1e16, 1, 1 + 0x1p-30, 1 + 0x1p-29, 0x1p-1060};
  const double big = inputs[0], one = inputs[1], root = inputs[2], square = inputs[3];
  printf("%g %g %d", big + one - big, root * root - square, inputs[4] * one * 0x1p1000 > 0);
  return NULL;
}
"""
CALLER = """
#include <dlfcn.h>
int main(int count, char** arguments) {
  ((void* (*)(void))dlsym(dlopen(arguments[1], RTLD_NOW), "pm_native_effect_entry"))();
}
"""


class Functions(Outside):
    def setUp(self):
        super().setUp()
        self.prefix = self.install()
        self.build = self.folder / "my build"
        self.write("my source/scripts/first.drift", "1")
        shutil.copy(SOURCE / "tests/loader/plugins/drift.c", self.folder / "my source")

    def configure(self, text, *options, version="", fails=False):
        self.write("my source/CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(Mine C)\n"
                   f"find_package(Polymote {version} REQUIRED)\n{text}\n")
        return self.call("cmake", "-G", "Ninja", "-S", "my source", "-B", self.build,
                         f"-DCMAKE_PREFIX_PATH={self.prefix}", *options, fails=fails)

    def make(self):
        return self.call("cmake", "--build", self.build)

    def test_a_plugin_loads_from_its_build_and_once_installed(self):
        self.configure("polymote_add_plugin(drift SOURCES drift.c CONFORMANCE scripts)")
        self.make()
        self.write("a.drift", "0.5")
        command = [self.prefix / "bin/polymote", "simulate", "a.drift", "--steps", "1", "--json"]
        self.assertIn("no plugin runs 'a.drift'", self.call(*command, fails=True))
        (emitter,) = json.loads(self.call(*command, "--plugin-path", self.build))["emitters"]
        self.assertEqual(emitter["language"], "drift")

        self.call("cmake", "--install", self.build, "--prefix", self.prefix)
        self.assertEqual(json.loads(self.call(*command))["emitters"][0]["language"], "drift")
        self.assertEqual((self.prefix / "lib/polymote/drift.conformance/first.drift").read_text(), "1")

    def test_the_conformance_scripts_follow_their_source(self):
        self.configure("polymote_add_plugin(drift SOURCES drift.c CONFORMANCE scripts)")
        copy = self.build / "drift.conformance"

        def copied():
            self.make()
            return {str(file.relative_to(copy)): file.read_text() for file in copy.rglob("*.drift")}

        self.assertEqual(copied(), {"first.drift": "1"})
        self.write("my source/scripts/deep/second.drift", "2")
        self.assertEqual(copied(), {"first.drift": "1", "deep/second.drift": "2"})
        (self.folder / "my source/scripts/first.drift").unlink()
        self.assertEqual(copied(), {"deep/second.drift": "2"})
        self.write("my source/scripts/deep/second.drift", "3")
        self.assertIn("Copying", self.make())
        self.assertEqual(copied(), {"deep/second.drift": "3"})
        self.assertNotIn("Copying", self.make())

    def test_a_runtime_in_a_folder_of_its_own_is_searched_for_there_only(self):
        self.write("runtime/runtime.c", "int runtime;")
        runtime = self.folder / "runtime/libruntime.so"
        self.call("cc", "-shared", "runtime/runtime.c", "-o", runtime)
        self.configure("polymote_add_plugin(drift SOURCES drift.c)\n"
                       f'target_link_libraries(polymote_plugin_drift PRIVATE "{runtime}")')
        self.make()
        self.assertIn(f"runpath: [{runtime.parent}]", self.call("readelf", "--dynamic", self.build / "drift.so"))

    def test_arithmetic_stays_exact_under_the_projects_flags(self):
        self.write("my source/sums.c", ARITHMETIC)
        self.write("caller.c", CALLER)
        self.call("cc", "caller.c", "-o", "caller")
        for flags in ("-O2 -march=native", "-O2 -march=native -ffast-math", "-Ofast -march=native"):
            self.configure("polymote_add_native_effect(sums SOURCES sums.c NAME exact FOLDER effects)",
                           f"-DCMAKE_C_FLAGS={flags}")
            self.make()
            self.assertEqual(self.call("./caller", self.build / "effects/exact.so"), "0 0 1", flags)

    def test_mistakes_are_explained(self):
        for text, message in [
            ("polymote_add_plugin(drift drift.c)", "'drift.c' is unexpected. Write polymote_add_plugin("),
            ("polymote_add_plugin(drift)", "SOURCES is missing"),
            ("polymote_add_plugin(drift SOURCES drift.c CONFORMANCE)", "CONFORMANCE has no value"),
            ("polymote_add_plugin(drift SOURCES drift.c CONFORMANCE absent)", "absent, which is not a folder"),
            ("polymote_add_native_effect(drift NAME d)", "SOURCES is missing. Write polymote_add_native_effect("),
        ]:
            self.assertIn(message, self.configure(text, fails=True))

    def test_the_package_is_found_through_a_linked_lib_folder(self):
        root = self.folder / "root"
        root.mkdir()
        (root / "lib").symlink_to(self.prefix / "lib")
        self.configure("polymote_add_plugin(drift SOURCES drift.c)", f"-DCMAKE_PREFIX_PATH={root}")
        self.make()
        self.assertIn(f"Polymote_DIR:PATH={root}/lib", (self.build / "CMakeCache.txt").read_text())

    def test_another_major_version_is_not_found(self):
        self.configure("", version="0.1")
        self.assertIn('compatible with requested version "99"', self.configure("", version="99", fails=True))


if __name__ == "__main__":
    unittest.main()
