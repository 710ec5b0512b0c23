"""A game that gets Polymote through FetchContent, from a git URL. It is only configured here; .ci/run builds it."""
import json
import unittest

from outside import SOURCE, Outside

PARENT = """
cmake_minimum_required(VERSION 3.25)
project(Parent C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Lua REQUIRED IMPORTED_TARGET lua5.4)
add_subdirectory(${POLYMOTE} polymote)
polymote_add_plugin(drift SOURCES ${POLYMOTE}/tests/loader/plugins/drift.c)
"""


class Fetch(Outside):
    def setUp(self):
        super().setUp()
        # A repository of the working tree, so that changes are tested before they are committed.
        self.call("git", "init", "--bare", "origin.git")
        git = ["git", "--git-dir", self.folder / "origin.git", "--work-tree", SOURCE]
        self.call(*git, "-C", SOURCE, "add", "--all")
        self.call(*git, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false", "commit", "-mAll")
        self.build = self.folder / "my game"

    def configure(self, *options, generator="Ninja"):
        """Returns the commands that a build would run."""
        self.call("cmake", "-G", generator, "-S", SOURCE / "tests/package/game", "-B", self.build,
                  f"-DPOLYMOTE_URL=file://{self.folder}/origin.git", *options)
        return self.call("ninja", "-C", self.build, "-t", "commands")

    def test_a_game_gets_the_simulation_and_nothing_else(self):
        commands = self.configure("-DCMAKE_BUILD_TYPE=Release")
        self.assertIn("lib/polymote/lua.so", commands)
        self.assertNotIn("-Werror", commands)
        self.assertNotRegex(commands, r"polymote-src/(tests|host/(render|viewer|cli))/")
        self.assertNotRegex((self.build / "CMakeCache.txt").read_text(), r"(?i)glfw3|imgui_|epoxy|gtest|CLI11")
        self.assertFalse((self.build / "compile_commands.json").exists())

        tests = json.loads(self.call("ctest", "--test-dir", self.build, "--show-only=json-v1"))["tests"]
        self.assertEqual([test["name"] for test in tests], ["fountain"])
        self.call("cmake", "--install", self.build, "--prefix", "installed")
        self.assertFalse((self.folder / "installed").exists())

    def test_the_renderer_needs_no_window_library(self):
        self.assertIn("host/gl/", self.configure("-DPOLYMOTE_WITH_RENDERER=ON"))
        self.assertNotRegex((self.build / "CMakeCache.txt").read_text(), r"(?i)glfw3|imgui_")

    def test_a_parent_with_only_c_and_a_lua_of_its_own_builds_a_plugin(self):
        self.write("parent/CMakeLists.txt", PARENT)
        self.call("cmake", "-G", "Ninja", "-S", "parent", "-B", self.build, f"-DPOLYMOTE={SOURCE}")
        self.call("cmake", "--build", self.build, "--target", "polymote_plugin_drift")
        self.call("cmake", "--install", self.build, "--prefix", "installed")
        self.assertEqual([file.name for file in self.folder.glob("installed/**/*.*")], ["drift.so"])
        self.assertNotIn("liblua5.4.so", self.call("ninja", "-C", self.build, "-t", "commands", "polymote_plugin_lua"))

    def test_a_games_settings_move_no_plugin_and_change_no_bits(self):
        commands = self.configure(
            "-DCMAKE_CXX_FLAGS=-ffast-math", "-DCMAKE_DEBUG_POSTFIX=d", "-DCMAKE_UNITY_BUILD=ON",
            f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY={self.folder}/all",
            f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY_DEBUG={self.folder}/debug", generator="Ninja Multi-Config")
        self.assertIn("-o _deps/polymote-build/lib/polymote/lua.so ", commands)
        self.assertIn("-o _deps/polymote-build/share/polymote/effects/fountain/fountain.so ", commands)
        ours = [line for line in commands.splitlines() if "-ffast-math" in line and "-o _deps/" in line]
        self.assertGreater(len(ours), 30)
        for line in ours:
            self.assertRegex(line, "-ffast-math .*-fno-fast-math")
            self.assertNotRegex(line, r"unity_\d")  # the game's batches, and not our folders


if __name__ == "__main__":
    unittest.main()
