"""A test case that works in a temporary folder, as someone who has no checkout would."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("POLYMOTE_BUILD", SOURCE / "build"))
LANGUAGES = ["angelscript", "lua", "native", "python"]

# What would help a package to find its parts, or change how a project builds.
HINTS = ("POLYMOTE_", "LD_LIBRARY_PATH", "CMAKE_", "DESTDIR", "GIT_")

GAME = """
cmake_minimum_required(VERSION 3.25)
project(Game CXX)
find_package(Polymote REQUIRED)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE Polymote::polymote)
"""


class Outside(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="polymote-")))

    def call(self, *command: str | Path, fails: bool = False) -> str:
        """Returns standard output, or standard error as one line if the command is to fail."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith(HINTS)}
        done = subprocess.run(command, cwd=self.folder, env=environment | {"LC_ALL": "C.UTF-8"},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode != 0, fails, f"{command}\n{done.stdout}{done.stderr}")
        return " ".join(done.stderr.split()) if fails else done.stdout

    def write(self, name: str, text: str) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def install(self) -> Path:
        """Installs the build under test, moves it, and returns where it is now."""
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "installed")
        return (self.folder / "installed").rename(self.folder / "moved here")

    def check_fountain(self, program: Path) -> None:
        """The program plays the fountain in every language, with the very particles of the build under test."""
        command = ["simulate", "fountain", "--steps", "30", "--csv", "-"]
        expected = self.call(BUILD / "bin/polymote", *command)
        self.assertGreater(expected.count("\n"), 100)
        for language in LANGUAGES:
            self.assertTrue(self.call(program, *command, "--lang", language) == expected, f"{language} differs")

    def check_game(self, prefix: Path) -> None:
        """A game builds against the installation at `prefix`, and plays its fountain in three languages."""
        self.write("game/main.cpp", (SOURCE / "tests/package/game/main.cpp").read_text())
        self.write("game/CMakeLists.txt", GAME)
        self.call("cmake", "-G", "Ninja", "-S", "game", "-B", "game/build", f"-DCMAKE_PREFIX_PATH={prefix}")
        link = self.call("cmake", "--build", "game/build", "--verbose").partition("-o game ")[2]
        self.assertEqual(re.findall(r"\blib\w+(?=\.so|\.a)|(?<= )-l\w+", link), ["libpolymote"], link)
        played = self.call("game/build/game", prefix / "share/polymote/effects/fountain/fountain.toml", "water")
        self.assertRegex(played, r"^lua: (\d+) particles\nangelscript: \1 particles\npython: \1 particles\n$")
