"""Each example, taken from the installed documentation, builds against the installed package and passes its tests."""
import shutil
import unittest

from outside import SOURCE, Outside


class Examples(Outside):
    def test_each(self):
        prefix = self.install()
        # With a base folder, ccache finds the last run's objects though the temporary folder is another.
        launcher = f"env;CCACHE_BASEDIR={self.folder};ccache" if shutil.which("ccache") else ""
        cached = [f"-DCMAKE_{language}_COMPILER_LAUNCHER={launcher}" for language in ("C", "CXX")]
        names = sorted(file.parent.name for file in SOURCE.glob("examples/*/CMakeLists.txt"))
        self.assertIn("native_effect", names)
        for name in names:
            with self.subTest(name):
                source = shutil.copytree(prefix / "share/doc/polymote/examples" / name, self.folder / name)
                build = source / "build"
                self.call("cmake", "-G", "Ninja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", *cached)
                self.call("cmake", "--build", build, "--parallel", "1")
                self.call("ctest", "--test-dir", build, "--output-on-failure", "--no-tests=error")


if __name__ == "__main__":
    unittest.main()
