// What scripts share with the rest of the process: its Python, its imports and the cap on memory.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <cstdio>
#include <string>
#include <thread>

#include "python/scripts.hpp"

namespace polymote::test {
namespace {

[[noreturn]] void play_beside_another_python(int visibility) {
  const bool loaded = dlopen(POLYMOTE_OTHER_PYTHON, RTLD_NOW | visibility) != nullptr;
  std::fputs(error_text(Playground(python_effect("def update(p, dt): p.x = 1"))).c_str(), stderr);
  _exit(loaded ? 0 : 1);
}

TEST(AnotherPython, IsAnErrorAndNoCrash) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, in which Python has not started
  for (const int visibility : {RTLD_GLOBAL, RTLD_LOCAL}) {
    EXPECT_EXIT(play_beside_another_python(visibility), testing::ExitedWithCode(0),
                "already has another Python, 3.7.16, and the plugin was built for 3");
  }
}

TEST(SharedModule, WaitingForAnotherHostsImportIsNotOnTheClock) {
  const Folder installed;
  installed.write("slow_module.py", "import json, time\njson.importing.set()\ntime.sleep(0.6)");
  Playground first(python_effect("import json, sys, threading\njson.importing = threading.Event()\nsys.path.append('" +
                                 installed.path().string() + "')\ndef tick(e, dt): import slow_module"));
  const std::jthread importing([&] { EXPECT_TRUE(first.step()) << error_text(first); });
  Playground second(python_effect("import json\njson.importing.wait()\ndef tick(e, dt): import slow_module"));
  second.runtime().watchdog.set_limits({.seconds = 0.15});
  EXPECT_TRUE(second.step()) << error_text(second);
}

TEST(MemoryCap, StopsTheScriptThatHoldsTheMost) {
  Playground greedy(python_effect("kept = bytes(950 << 20)\ndef tick(e, dt): more = bytes(200 << 20)"));
  Playground modest(python_effect("def tick(e, dt): some = bytes(200 << 20)"));
  EXPECT_TRUE(modest.step()) << error_text(modest);
  EXPECT_FALSE(greedy.step());
  EXPECT_THAT(error_text(greedy), testing::HasSubstr("main.py:2: error: MemoryError"));
}

}  // namespace
}  // namespace polymote::test
