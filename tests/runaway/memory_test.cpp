#include <gmock/gmock.h>

#include "runaway/runaway_fixture.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::vector<Runaway> greedy() {
  // Most of the cap goes in blocks that are never touched, or only once, which keeps the tests quick.
  const std::string lua =
      "local s = ('x'):rep(1024):rep(1024) local kept = {} for i = 1, 215 do kept[i] = s .. i end\n";
  const std::string angelscript =
      "array<uint8> kept;\nvoid update(Particle& p, double dt) { kept.reserve(250 << 20);\n";
  const std::string python = "kept = bytes(1000 << 20)\ndef update(p, dt):\n";
  return {
      {"lua_table", 2, lua + "local t = {} while true do t[#t + 1] = {} end"},
      {"lua_inside_pcall", 2,
       lua + "while true do pcall(function() while true do kept[#kept + 1] = s .. #kept end end) end"},
      {"lua_doubling", 2, lua + "while true do s = s .. s end"},
      {"lua_one_string", 2, "function update()\n local s = ('x'):rep(2e9)\nend"},
      {"lua_in_coroutine", 2, "coroutine.wrap(function()\n local s = ('x'):rep(2e9)\nend)()"},
      {"angelscript_objects", 3,
       angelscript + "array<A@> all(1000000); for (uint i = 0; ; ++i) @all[i] = A(); } class A { double x; }"},
      {"angelscript_chain", 3,
       angelscript + "A@ head; while (true) { A a; @a.next = head; @head = a; } } class A { A@ next; }"},
      {"angelscript_inside_try", 3, angelscript + "while (true) { try { kept.resize(1 << 30); } catch {} } }"},
      {"angelscript_one_array", 2, "\narray<double> all(400000000);"},
      {"angelscript_filled_array", 2, "void setup(Emitter& e) {\n array<double> all(400000000, 1.0);\n}"},
      {"angelscript_filled_with_arrays", 3, angelscript + "array<array<uint8>> all(100000, array<uint8>(100000)); }"},
      {"angelscript_many_strings", 2, "\narray<string> all(30000000);"},
      {"python_chain", 4, python + " chain = None\n while True: chain = (chain, p.x + 1)"},
      {"python_list", 4, python + " all = []\n while True: all.append(bytes(5000))"},
      {"python_one_list", 2, "\nall = [0] * 10**9"},
  };
}

class Memory : public testing::TestWithParam<Runaway> {};

TEST_P(Memory, CapGivesAnErrorAtTheLineAndHarmsNoOther) {
  const Runaway& runaway = GetParam();
  RunawayFixture fixture;
  const RunawayFixture::Played failed = fixture.play(runaway.file(), runaway.source);
  EXPECT_THAT(fixture.take_faults(), testing::AllOf(StartsWith(runaway.place() + ": error: "), HasSubstr(" MiB ")));
  const RunawayFixture::Played mended = fixture.play(runaway.file(), runaway.healthy());
  ASSERT_EQ(fixture.take_faults(), "");
  EXPECT_EQ(first_x(*mended.instance), 7);
}

INSTANTIATE_TEST_SUITE_P(, Memory, testing::ValuesIn(greedy()), name_of_case);

TEST(MemoryCap, GarbageDoesNotCount) {
  RunawayFixture fixture;
  fixture.play("main.lua",
               "local s = ('x'):rep(1024):rep(1024) local kept = {} for i = 1, 600 do kept[i % 200] = s .. i end");
  fixture.play("main.as",
               "void setup(Emitter& e) { for (int i = 0; i < 9; ++i) { array<uint8> a; a.reserve(100 << 20); } }");
  fixture.play("main.py", "for _ in range(9): a = bytes(300 << 20)");
  EXPECT_EQ(fixture.take_faults(), "");
}

TEST(MemoryCap, AngelScriptsDoNotShareOne) {
  RunawayFixture fixture;
  const std::string source = "array<uint8> kept; void setup(Emitter& e) { kept.reserve(200 << 20); }";
  const RunawayFixture::Played first = fixture.play("main.as", source);
  const RunawayFixture::Played second = fixture.play("main.as", source);
  EXPECT_EQ(fixture.take_faults(), "");
}

TEST(MemoryCap, WatchdogSeesWhatBypassesTheAllocator) {
  RunawayFixture fixture;
  fixture.on_cue = generous;
  fixture.on_cue.growth_mib = 32;
  // The idle rounds keep it from growing far between two looks.
  fixture.play("main.as", R"(void setup(Emitter& e) {
    array<string> all; print('now'); while (true) { all.insertLast(''); all[all.length() - 1].resize(1 << 20); for (int i = 0; i < 100000; ++i) {} }
  })");
  EXPECT_THAT(fixture.take_faults(),
              StartsWith("main.as:2: error: the script took more than 32 MiB of memory in one call"));
}

TEST(Recursion, LuaGetsAnErrorAtTheLine) {
  RunawayFixture fixture;
  for (const char* source :
       {"\nlocal function f() return 1 + f() end f()",
        "\nlocal t = setmetatable({}, {__index = function(t, k) return t[k] end}) print(t.x)",
        "\nlocal function f() coroutine.wrap(f)() end f()", "\nlocal function f() ('a'):gsub('a', f) end f()"}) {
    fixture.play("main.lua", source);
    EXPECT_THAT(fixture.take_faults(), testing::AllOf(StartsWith("main.lua:2: error: "), HasSubstr("stack overflow")));
  }
}

}  // namespace
}  // namespace polymote::test
