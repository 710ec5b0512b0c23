// State that callbacks share must be the same on every tier. A replayed row may change it, and the rows must then keep
// their order; but only then, as that is slower.
#include <gtest/gtest.h>

#include "support/differential.hpp"
#include "support/whole_runs.hpp"

namespace polymote::test {
namespace {

Differential lua(const std::string& body) {
  return {"a.lua",
          "local pal, wide, n = { { 1 }, { 2 }, { 3 }, { 4 } }, {}, 0\nfor i = 1, 64 do wide[i] = i / 4 end\n"
          "function update(p, dt)\n" +
              body + "\nend"};
}

Differential python(const std::string& body) {
  return {"a.py",
          "import math\npal, wide, n = [(1,), (2,), (3,), (4,)], [i / 4 for i in range(64)], 0\n"
          "def update(p, dt):\n global n\n " +
              body + "\n"};
}

Differential angelscript(const std::string& body) {
  return {"a.as", "array<double> pal = {1, 2, 3, 4}, wide(64, 0.5);\nint n;\nvoid update(Sample& p, double dt) {\n" +
                      body + "\n}"};
}

void expect_order(const std::vector<Differential>& scripts, bool ordered) {
  for (const Differential& script : scripts) {
    SCOPED_TRACE(script.source);
    const DifferentialResult result = run_differential(script);
    EXPECT_EQ(result.load_error + result.refusal + result.difference, "");
    EXPECT_GT(result.bailed, 0U);
    EXPECT_EQ(result.ordered, ordered);
  }
}

TEST(ReplayOrder, IsFreeInOrdinaryKernelsThatMakeIntegers) {
  expect_order({lua("p.x = math.floor(p.a) // 3 + math.ceil(p.b) % 5"),
                lua("p.x = pal[math.floor(p.a) % 4 + 1][1]"),
                lua("p.x = fx.noise(pal[math.floor(p.a) % #pal + 1][1], 0, 0)"),
                lua("p.x = wide[math.min(math.max(math.floor(p.a), 1), 64)]"),
                lua("local c = pal[math.floor(p.a)] if c then p.x = c[1] end"),
                lua("local h = math.floor(p.a) * 73856093 ~ math.floor(p.b) p.x = (h >> 13 & 255) / 255"),
                lua("for i = 1, math.floor(p.a) % 5 do p.x = p.x + i end"),
                lua("p.x = pal[math.random(4)][1] + math.floor(p.a)"),
                lua("n = math.floor(p.a) p.x = n"),
                lua("if math.floor(p.a) > 1 << 60 then n = 1 end"),
                lua("if n > 0 then print(p.a) end p.x = math.floor(p.a)"),
                python("p.x = int(p.a) // 3 + math.ceil(p.b) % 5"),
                python("p.x = pal[int(p.a) % 3][0]"),
                python("p.x = wide[min(max(round(p.a), 0), 63)]"),
                python("p.x = (int(p.a) * 73856093 * 0x9E3779B1 & 0xFFFFFFFF) >> 8"),
                python("p.x = sum(i for i in range(int(p.a) % 5))"),
                python("box = [0, 0, 0]; box[int(p.a) % 3] = 1; p.x = box[1]"),
                python("n = int(p.a); p.x = n"),
                python("p.x = abs(p.a) ** 1.5 + int(p.a)"),
                angelscript("p.x = int(p.a) / 3 + int64(p.b) % 5;"),
                angelscript("p.x = pal[int(p.a) & 3] + wide[uint(p.b) % 64];"),
                angelscript("for (int i = 0; i < int(p.a) % 5; i++) p.x += i;"),
                angelscript("n = int(p.a); p.x = n;")},
               false);
}

TEST(ReplayOrder, IsKeptWhereOnlyAReplayReachesAWriteOrARead) {
  expect_order({lua("local i = math.floor(p.a) if i ~= i then n = 1 end p.x = n"),
                lua("if not pal[math.floor(p.a) % 4 + 1] then n = n + 1 end"),
                lua("if math.floor(p.a) > 1 << 60 then p.x = n end n = p.b"),
                lua("if math.type(math.floor(p.a)) == 'float' then print(p.a) end"),
                python("if int(p.a) > 2 ** 60: n += 1"), angelscript("if (int64(p.a) > 9007199254740992) n++;")},
               true);
}

// Each script runs in both emitters, unless the file has "NAME, second emitter" too. All of its callbacks must compile,
// unless its name ends with "(interpreted)".
void expect_hard_scripts_to_match(const std::string& extension, const std::string& file) {
  const auto scripts = scripts_in(file);
  ASSERT_FALSE(scripts.empty());
  TierComparison comparison;
  for (const auto& [name, script] : scripts) {
    if (name.ends_with(", second emitter")) continue;
    SCOPED_TRACE(name);
    const auto second = scripts.find(name + ", second emitter");
    const WholeRunResult result = comparison.compare(
        {extension, {script, second != scripts.end() ? second->second : script}, tiers_to_compare(), 0, 2, ""});
    EXPECT_EQ(result.error, "");
    EXPECT_EQ(result.difference, "");
    EXPECT_EQ(result.compiled < result.callbacks, name.ends_with("(interpreted)"));
  }
}

TEST(HardScripts, MatchTheInterpreterInLua) { expect_hard_scripts_to_match(".lua", "functions/hard/lua.txt"); }

TEST(HardScripts, MatchTheInterpreterInPython) { expect_hard_scripts_to_match(".py", "functions/hard/python.txt"); }

TEST(HardScripts, MatchTheInterpreterInAngelScript) {
  expect_hard_scripts_to_match(".as", "functions/hard/angelscript.txt");
}

}  // namespace
}  // namespace polymote::test
