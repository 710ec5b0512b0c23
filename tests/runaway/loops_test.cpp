#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "runaway/runaway_fixture.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

constexpr const char* complaint =
    "the script ran past the time limit of 0.05 s; look for an endless loop, or raise --time-limit\n";

// Each prints its cue on the line that never ends, so no delay can move the error to another.
std::vector<Runaway> endless() {
  const std::string lua = "local function spin() print('now') while true do end end\n";
  const std::string angelscript = "int spin() { print('now'); while (true) {} return 0; }\n";
  const std::string python = "def spin(*_): [0 for _ in (print('now'),) for _ in iter(int, 1) if False]\n";
  const std::string update = "void update(Particle& p, double dt) ";
  return {
      {"lua_top_level", 2, "\nprint('now') while true do end"},
      {"lua_setup", 1, lua + "function setup() spin() end"},
      {"lua_tick", 1, lua + "function tick() spin() end"},
      {"lua_update", 2, "function update(p)\n print('now') repeat p.x = p.x + 1 until false\nend"},
      {"lua_goto", 1, "print('now') ::again:: goto again"},
      {"lua_tail_calls", 1, "local function f() return f() end print('now') f()"},
      {"lua_pcall", 1, lua + "function update() while true do pcall(spin) end end"},
      {"lua_xpcall", 1, lua + "while true do xpcall(spin, function() while true do end end) end"},
      {"lua_xpcall_handler", 1, lua + "while true do xpcall(error, spin) end"},
      {"lua_coroutine", 1, lua + "while true do coroutine.resume(coroutine.create(spin)) end"},
      {"lua_coroutines_nested", 1,
       lua + "local inner = coroutine.wrap(spin)\ncoroutine.wrap(function() while true do pcall(inner) end end)()"},
      {"lua_coroutine_closed", 1,
       lua + "local c = coroutine.create(function()\n local x <close> = setmetatable({}, {__close = spin}) "
             "coroutine.yield() end)\ncoroutine.resume(c) coroutine.close(c)"},
      {"lua_close_after_stop", 1, lua + "local x <close> = setmetatable({}, {__close = spin})\nspin()"},
      {"lua_close_in_stopped_coroutine", 1,
       lua + "coroutine.wrap(function()\n local x <close> = setmetatable({}, {__close = spin}) spin() end)()"},
      {"lua_sort", 1, lua + "table.sort({3, 2, 1}, spin)"},
      {"lua_error_text", 1, lua + "error(setmetatable({}, {__tostring = spin}))"},
      {"lua_loaded_text", 2, "\nload('print(\"now\") while true do end')()"},
      {"lua_printing", 1, "while true do print('now') end"},
      {"lua_collecting", 1,
       "local function deep(n) if n > 0 then deep(n - 1) end end print('now') while true do coroutine.wrap(deep)(90) "
       "deep(900) collectgarbage() end"},
      {"lua_find", 2, "local s = ('a'):rep(1000)\nprint('now') s:find('.-.-.-.-.-.-b')"},
      {"lua_match", 2, "local s = ('a'):rep(60)\nprint('now') s:match(('a?'):rep(60) .. s)"},
      {"lua_gmatch", 2, "local s = 'b' .. ('a'):rep(1000)\nprint('now') for _ in s:gmatch('a*a*a*a*a*a*b') do end"},
      {"lua_gsub", 2, "local s = 'b' .. ('a'):rep(1000)\nprint('now') s:gsub('(a*)(a*)(a*)(a*)a*a*b', '')"},
      {"lua_plain_find", 2, "local s = ('a'):rep(5e6)\nprint('now'); (s .. s):find(s .. 'b', 1, true)"},

      {"angelscript_number_initialiser", 1, angelscript + "int x = spin();"},
      {"angelscript_object_initialiser", 1, angelscript + "class A { A() { spin(); } }\narray<A> all(1000);"},
      {"angelscript_update", 2, update + "{\n print('now'); for (;;) p.x += 1;\n}"},
      {"angelscript_do_while", 2, update + "{\n print('now'); do {} while (true);\n}"},
      {"angelscript_branching_recursion", 1,
       "void f(int n) { if (n == 99) print('now'); if (n > 0) { f(n - 1); f(n - 1); } }\n" + update + "{ f(99); }"},
      {"angelscript_try", 1, angelscript + update + "{ while (true) { try { spin(); } catch {} } }"},
      {"angelscript_sort", 1,
       angelscript + update + "{\n array<int> a(100000); a.sort(function(x, y) { return spin() > 0; });\n}"},
      {"angelscript_comparison", 1,
       angelscript + "class A { int opCmp(const A &in) const { return spin(); } }\n" + update +
           "{ array<A> a(3); a.sortAsc(); }"},
      {"angelscript_destructor", 1, angelscript + "class A { ~A() { spin(); } }\n" + update + "{ A a; }"},
      {"angelscript_destructor_after_stop", 1,
       angelscript + "class A { ~A() { while (true) {} } }\narray<A> kept(1000);\n" + update + "{ A a; spin(); }"},

      {"python_top_level", 2, "\nwhile not print('now'): pass"},
      {"python_empty_loop", 3, "def update(p, dt):\n first = True\n while True: first = first and print('now')"},
      {"python_tick", 1, python + "def tick(e, dt): spin()"},
      {"python_catches_everything", 1,
       python + "def update(p, dt):\n x = 0\n while True:\n  try:\n   spin()\n  except BaseException:\n   x += 1"},
      {"python_finally", 1, python + "try:\n spin()\nfinally:\n while True: pass"},
      {"python_generator", 1, python + "def all():\n yield spin()\nlist(all())"},
      {"python_sort", 1, python + "sorted([3, 2, 1], key=spin)"},
      {"python_finaliser", 1, python + "class A: __del__ = spin\ndef update(p, dt): A()"},
      {"python_finaliser_after_stop", 1, python + "class A:\n def __del__(self):\n  while True: pass\na = A()\nspin()"},
      {"python_error_text", 1, python + "class E(Exception): __str__ = spin\nraise E()"},
      {"python_sleeping", 2, "import time\nwhile not print('now'): time.sleep(0.01)"},
      {"python_own_lock", 3,
       "import threading\nlock = threading.Lock()\nwhile not print('now'): lock.acquire(timeout=0.1)"},
      {"python_failing_imports", 1,
       "exec('print(\"now\")\\nwhile True:\\n try: import no_such_module\\n except ImportError: pass')"},
      {"python_power", 2, "n = 10\nprint('now') or n ** n ** 9"},
      // It has no repeated group, as Python 3.11 leaks the record of one when it is interrupted.
      {"python_regular_expression", 3,
       "import re\npattern = re.compile('a*' * 20 + 'b')\nprint('now') or pattern.match('a' * 80)"},
  };
}

class Endless : public testing::TestWithParam<Runaway> {};

TEST_P(Endless, IsStoppedAtItsLineAndHarmsNoOther) {
  const Runaway& runaway = GetParam();
  RunawayFixture fixture;
  const RunawayFixture::Played bystander = fixture.load("other" + runaway.file(), runaway.healthy());
  {
    const RunawayFixture::Played played = fixture.play(runaway.file(), runaway.source);
    fixture.runtime.watchdog.set_limits(tight);  // for finalisers
  }
  fixture.runtime.watchdog.set_limits(generous);
  EXPECT_EQ(fixture.take_faults(), runaway.place() + ": error: " + complaint);

  ASSERT_TRUE(bystander.instance->step());
  EXPECT_EQ(first_x(*bystander.instance), 7);
  const RunawayFixture::Played mended = fixture.play(runaway.file(), runaway.healthy());
  ASSERT_EQ(fixture.take_faults(), "");
  EXPECT_EQ(first_x(*mended.instance), 7);
}

INSTANTIATE_TEST_SUITE_P(, Endless, testing::ValuesIn(endless()), name_of_case);

TEST(Stopped, ErrorHasTheStackThroughHelpers) {
  RunawayFixture fixture;
  fixture.folder.write("helper.lua", "\nreturn function() print('now') while true do end end");
  fixture.folder.write("helper.as", "\nvoid spin() { print('now'); while (true) {} }");
  fixture.folder.write("helper.py", "def spin():\n while not print('now'): pass");
  for (const auto& [extension, source] :
       {std::pair<std::string, std::string>{".lua", "local spin = require 'helper'\nfunction update() spin() end"},
        {".as", "#include \"helper.as\"\nvoid update(Particle& p, double dt) { spin(); }"},
        {".py", "from helper import spin\ndef update(p, dt): spin()"}}) {
    fixture.play("main" + extension, source);
    EXPECT_EQ(fixture.take_faults(), "helper" + extension + ":2: error: " + complaint);
    EXPECT_THAT(fixture.last_stack, HasSubstr("main" + extension + ":2: in update"));
  }
}

// Host functions are gone by then, so these give no cue, and the line is that of the whole class.
TEST(Stopped, FinaliserOfADestroyedScriptGetsAWarning) {
  const std::string python = "class A: __del__ = lambda self: [0 for _ in iter(int, 1) if False]\n";
  for (const Runaway& runaway :
       {Runaway{"angelscript", 1, "class A { ~A() { while (true) {} } }\narray<A> kept(1000);"},
        {"angelscript", 1,
         "class A { A@ next; ~A() { while (true) {} } }\nA kept;\nvoid setup(Emitter& e) { @kept.next = kept; }"},
        {"python", 1, python + "kept = A(), A()"},
        {"python", 1, python + "kept = A()\nkept.next = kept"}}) {
    RunawayFixture fixture;
    {
      const RunawayFixture::Played played = fixture.play(runaway.file(), runaway.source);
      ASSERT_EQ(fixture.take_faults(), "");
      fixture.runtime.watchdog.set_limits(tight);
    }
    EXPECT_THAT(fixture.take_faults(), testing::AllOf(testing::StartsWith(runaway.file()),
                                                      testing::EndsWith(std::string(": warning: ") + complaint)));
    fixture.play("next.py", "import gc\ngc.collect()");
    EXPECT_EQ(fixture.take_faults(), "");
  }
}

TEST(Stopped, PythonOnAnotherThread) {
  RunawayFixture fixture;
  fixture.play("first.py", "");
  std::thread([&] { fixture.play("main.py", "\nwhile not print('now'): pass"); }).join();
  EXPECT_EQ(fixture.take_faults(), std::string("main.py:2: error: ") + complaint);
}

TEST(Stopped, PythonLeavesTheProcessItsSignals) {
  RunawayFixture fixture;
  fixture.play("main.py", "import signal\nwhile not print('now'): pass");
  ASSERT_THAT(fixture.take_faults(), HasSubstr(complaint));
  for (const int number : {SIGURG, SIGALRM}) EXPECT_EQ(std::signal(number, SIG_DFL), SIG_DFL);
}

TEST(Healthy, ImportOfAnInstalledModuleIsNotOnTheClock) {
  RunawayFixture fixture;
  fixture.on_cue.seconds = 1;
  fixture.folder.write("site/slow_to_import.py", "import time\ntime.sleep(1.3)");
  fixture.play(
      "main.py",
      "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/site')\nprint('now')\nimport slow_to_import");
  EXPECT_EQ(fixture.take_faults(), "");
}

TEST(Healthy, BatchMayTakeLongerThanTheLimit) {
  RunawayFixture fixture;
  fixture.on_cue.seconds = 1;
  const RunawayFixture::Played played =
      fixture.load("main.py", "import time\nprint('now')\ndef init(p, t): time.sleep(0.01)", 130, Tier::interpreted);
  EXPECT_TRUE(played.instance->step());
  EXPECT_EQ(fixture.take_faults(), "");
}

// ---- Compiled code ----

TEST(Compiled, EndlessLoopIsNamed) {
  const std::vector<Runaway> scripts{
      {"lua", 3,
       "function update(p)\n local n = 0\n while p.id == 0 do n = n + 1 if n == 50000 then print('now') end end\n p.x "
       "= 1\nend"},
      {"angelscript", 3,
       "void update(Particle& p, double dt) {\n int64 n = 0;\n while (p.id == 0) { if (++n == 50000) print('now'); }\n "
       "p.x = 1;\n}"},
      {"python", 3, "def update(p, dt):\n n = 0\n while p.id == 0: n += 1; n != 50000 or print('now')\n p.x = 1"}};
  for (const Tier tier : compiled_tiers()) {
    for (const Runaway& runaway : scripts) {
      RunawayFixture fixture;
      fixture.play(runaway.file(), runaway.source, 5000, tier);
      EXPECT_EQ(fixture.take_faults(), runaway.place() + ": error: " + complaint);
    }
  }
}

TEST(Compiled, EndlessLoopIsReplayedAfterOneStretchOfRows) {
  for (const Tier tier : compiled_tiers()) {
    RunawayFixture fixture;
    const RunawayFixture::Played played =
        fixture.load("main.lua", "function update(p) while p.id == 0 do end p.x = 1 end", 5000, tier);
    fixture.runtime.watchdog.set_limits(tight);
    EXPECT_FALSE(played.instance->step());
    EXPECT_THAT(fixture.take_faults(), testing::EndsWith(complaint));
    // A failed emitter has no particles, but its columns keep what was written.
    const std::span xs(played.instance->emitter(0).particles.floats(field::x).data(), 5000);
    EXPECT_EQ(std::count(xs.begin(), xs.end(), 1.0F), 255);
  }
}

TEST(Compiled, NestOfLoopsEnds) {
  for (const Tier tier : compiled_tiers()) {
    RunawayFixture fixture(2);
    const RunawayFixture::Played played = fixture.load("main.lua", R"(
      function update(p)
        for _ = 1, 9000 do for _ = 1, 9000 do for _ = 1, 9000 do for _ = 1, 9000 do p.x = p.x + p.age end end end end
      end)",
                                                       100'000, tier);
    fixture.runtime.watchdog.set_limits(tight);
    EXPECT_FALSE(played.instance->step());
    EXPECT_THAT(fixture.take_faults(), testing::EndsWith(complaint));
  }
}

TEST(Compiled, OnlyTheLanesWhoseNestedLoopsRunLongAreReplayed) {
  const Playground::Files files{{"effect.toml", burst_effect("main.lua", 12)}, {"main.lua", R"(
    function update(p)
      local rounds = p.id % 4 == 3 and 400 or 100 * (p.id % 4)
      for i = 1, rounds do
        if p.id ~= 11 then for j = 1, rounds do p.x = p.x + i / j end end
      end
    end)"}};
  Playground interpreted(files, Tier::interpreted);
  ASSERT_TRUE(interpreted.step());
  for (const Tier tier : compiled_tiers()) {
    Playground compiled(files, tier);
    ASSERT_TRUE(compiled.step());
    EXPECT_EQ(first_difference(interpreted, compiled), "");
    EXPECT_EQ(compiled.status("update").replayed, 2);
  }
}

TEST(Compiled, StretchesOnSeveralThreadsGiveTheInterpretersBits) {
  const Playground::Files files{{"effect.toml", burst_effect("main.lua", 40'000)}, {"main.lua", R"(
    function tick() print(last) end
    function update(p)
      for i = 1, p.id % 5 do p.x = p.x + i * fx.rand() end
      if p.id % 7000 == 1 then last = p.x end
    end)"}};
  Playground interpreted(files, Tier::interpreted);
  ASSERT_TRUE(interpreted.step(2));
  for (const Tier tier : compiled_tiers()) {
    Playground compiled(files, tier, 2);
    ASSERT_TRUE(compiled.step(2));
    EXPECT_EQ(first_difference(interpreted, compiled), "");
    EXPECT_EQ(compiled.printed(), interpreted.printed());
  }
}

}  // namespace
}  // namespace polymote::test
