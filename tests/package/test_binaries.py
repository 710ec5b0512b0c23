"""What the program, libraries and plugins export, need and search, in the build and once installed."""
import re
import unittest

from outside import BUILD, LANGUAGES, Outside

RUNTIMES = "lua|angelscript|python"
GRAPHICS = "libE?GL|libOpenGL|epoxy|libX11"
WINDOWS = "glfw|imgui"


class Binaries(Outside):
    def setUp(self):
        super().setUp()
        self.prefix = self.install()

    def exported(self, file):
        return self.call("nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", file).splitlines()

    def loaded(self, file):
        """The names of all the libraries that come with it, directly or not."""
        lines = self.call("ldd", file)
        self.assertNotIn("not found", lines)
        self.assertIn("libc.so", lines)
        return " ".join(line.split()[0] for line in lines.splitlines())

    def dynamic(self, file, tag):
        return re.findall(rf"\((?:{tag})\).*\[(.*)\]", self.call("readelf", "--dynamic", file))

    def check_exports(self, library, public_class):
        """It has a versioned name, and exports one class and the hooks between our two libraries."""
        file = self.prefix / "lib" / library
        self.assertRegex(self.dynamic(file, "SONAME")[0], rf"^{library}\.\d+\.\d+$")
        owners = {re.match(r"(polymote::\w+::)?", symbol)[0] or symbol for symbol in self.exported(file)}
        self.assertEqual(owners - {"polymote::api::"}, {f"polymote::{public_class}::"})

    def test_a_plugin_exports_its_entry_only(self):
        for language in LANGUAGES:
            self.assertEqual(self.exported(self.prefix / f"lib/polymote/{language}.so"), ["pm_plugin_entry"])

    def test_a_native_effect_exports_its_entry_only(self):
        effect = self.prefix / "share/polymote/effects/fountain/fountain.so"
        self.assertEqual(self.exported(effect), ["pm_native_effect_entry"])

    def test_a_plugin_needs_no_other_runtime_and_nothing_of_the_hosts(self):
        for language in LANGUAGES:
            needs = self.loaded(self.prefix / f"lib/polymote/{language}.so")
            self.assertLessEqual(set(re.findall(f"{RUNTIMES}|{GRAPHICS}|polymote", needs)), {language})

    def test_the_library_exports_the_host_only(self):
        self.check_exports("libpolymote.so", "Host")

    def test_the_library_needs_no_graphics_and_no_runtime(self):
        self.assertNotRegex(self.loaded(self.prefix / "lib/libpolymote.so"), f"{RUNTIMES}|{GRAPHICS}|{WINDOWS}")

    def test_the_program_needs_no_runtime(self):
        self.assertNotRegex(self.loaded(self.prefix / "bin/polymote"), RUNTIMES)

    def test_no_search_path_means_the_working_folder(self):
        for top in (BUILD, self.prefix):
            patterns = ["bin/polymote", "lib/*.so", "lib/polymote/*.so", "lib/polymote/polymote-*",
                        "share/polymote/effects/*/*.so"]
            for file in (file for pattern in patterns for file in top.glob(pattern)):
                for path in self.dynamic(file, "RPATH|RUNPATH"):
                    for entry in path.split(":"):
                        self.assertRegex(entry, r"^(\$ORIGIN$|/)", f"{file}: {path}")
                        self.assertNotIn(str(BUILD), entry, file)


if __name__ == "__main__":
    unittest.main()
