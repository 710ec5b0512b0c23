"""An installation that has been moved to a path with a space."""
import json
import unittest
from pathlib import Path

from outside import BUILD, LANGUAGES, SOURCE, Outside


def names(folder, pattern="*"):
    return sorted(str(path.relative_to(folder)) for path in folder.glob(pattern))


class Tree(Outside):
    def setUp(self):
        super().setUp()
        self.prefix = self.install()
        self.program = self.prefix / "bin/polymote"

    def test_plays_the_fountain_through_a_link(self):
        link = self.folder / "link"
        link.symlink_to(self.program)
        self.check_fountain(link)

    def test_a_game_links_one_library_and_plays(self):
        self.check_game(self.prefix)

    def test_renders(self):
        self.call(self.program, "render", "fountain", "-o", "f.png", "--size", "32x32", "--time", "0.1")
        self.assertEqual((self.folder / "f.png").read_bytes()[1:4], b"PNG")

    def test_loads_its_own_plugins_and_no_examples(self):
        plugins = json.loads(self.call(self.program, "plugins", "--json"))
        self.assertEqual([Path(plugin["file"]) for plugin in plugins["loaded"]],
                         [self.prefix / f"lib/polymote/{language}.so" for language in LANGUAGES])
        self.assertEqual(plugins["rejected"], [])

    def test_runs_the_conformance_suite(self):
        self.assertIn("1 passed", self.call(self.program, "plugins", "test", "lua", "--check", "records.stride"))

    def test_has_nothing_of_the_tests(self):
        self.assertEqual(names(self.prefix), ["bin", "include", "lib", "share"])
        self.assertEqual(names(self.prefix / "bin"), ["polymote"])
        self.assertEqual([name for name in names(self.prefix / "lib") if not name.startswith("libpolymote")],
                         ["cmake", "polymote"])
        self.assertEqual(names(self.prefix, "**/*.a"),
                         [f"lib/libpolymote_plugin_{language}.a" for language in ("lua", "native", "python")])

    def test_has_every_effect_header_page_and_conformance_script(self):
        pairs = [(SOURCE / "host/include", "include"), (SOURCE / "docs", "share/doc/polymote/docs")]
        pairs += [(folder, f"lib/polymote/{folder.parent.name}.conformance")
                  for folder in SOURCE.glob("plugins/*/conformance")]
        for source, installed in pairs:
            self.assertEqual(names(self.prefix / installed, "**/*"), names(source, "**/*"))
        effects = set(names(SOURCE / "scripts", "*/*")) - set(names(SOURCE / "scripts", "*/CMakeLists.txt"))
        self.assertEqual(effects - set(names(self.prefix / "share/polymote/effects", "*/*")), set())

    def test_its_cmake_files_name_no_place(self):
        files = list(self.prefix.glob("lib/cmake/Polymote/*"))
        self.assertTrue(files)
        for file in files:
            for place in (SOURCE, BUILD, self.folder):
                self.assertNotIn(f"{place}/", file.read_text(), file)


if __name__ == "__main__":
    unittest.main()
