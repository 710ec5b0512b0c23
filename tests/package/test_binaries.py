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

    def test_the_libraries_export_their_c_apis_only(self):
        exported = []
        for library in ("libpolymote.so", "libpolymote_renderer.so"):
            self.assertEqual(self.dynamic(self.prefix / "lib" / library, "SONAME"), [f"{library}.1"])
            exported += self.exported(self.prefix / "lib" / library)
        headers = "".join(header.read_text() for header in self.prefix.glob("include/**/*.h"))
        self.assertCountEqual(exported, re.findall(r"(?m)^PM_API [^(]*\b(pm_\w+)\(", headers))

    def test_there_is_one_copy_of_the_runtime(self):
        def has_runtime(file):
            return "polymote::Instance::step" in self.call("nm", "--demangle", BUILD / file)
        self.assertTrue(has_runtime("lib/libpolymote.so"))
        self.assertFalse(has_runtime("lib/libpolymote_renderer.so"))
        self.assertFalse(has_runtime("bin/polymote"))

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
                        self.assertRegex(entry, r"^(\$ORIGIN(/\.\./lib)?$|/)", f"{file}: {path}")
                        self.assertNotIn(str(BUILD), entry, file)


if __name__ == "__main__":
    unittest.main()
