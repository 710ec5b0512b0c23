// Scripts in many idioms: each must compile, replay little, and give the interpreter's bits.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "lua/play.hpp"
#include "support/whole_runs.hpp"

namespace polymote::test {
namespace {

constexpr size_t steps = 12;

std::string read(const std::filesystem::path& path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// Unless the script has an `init` of its own, its particles start at different places.
std::unique_ptr<Playground> play(const std::string& script, Tier tier) {
  const std::string spread = "function init(p) p.x, p.y, p.vx = p.id * 0.3 - 5, p.id % 7 * 0.6, 2 - p.id % 5 end ";
  return play_lua(spread + script, tier, {{"lib/vec.lua", read(POLYMOTE_LUA_SCRIPTS "/vec.lua")}});
}

std::string describe_error(const Playground& played) {
  const Diagnostic error = played.error().value_or(Diagnostic{});
  return to_string(error.where) + ": " + error.message;
}

void expect_compiled(const std::string& script) {
  const auto interpreted = play(script, Tier::interpreted);
  ASSERT_TRUE(interpreted->step(steps)) << describe_error(*interpreted);
  ASSERT_NE(interpreted->values("z"), std::vector<float>(particle_count)) << "each script leaves a result in z";
  for (const Tier tier : compiled_tiers()) {
    const auto compiled = play(script, tier);
    ASSERT_TRUE(compiled->step(steps)) << describe_error(*compiled);
    EXPECT_EQ(first_difference(*interpreted, *compiled), "");
    EXPECT_EQ(compiled->printed(), interpreted->printed());
    EXPECT_EQ(compiled->status("update").tier, tier);
    EXPECT_LE(compiled->status("update").replayed, particle_count * steps / 20);
  }
}

class Idioms : public testing::TestWithParam<const char*> {};

TEST_P(Idioms, CompileAndMatchTheInterpreter) {
  const auto scripts = scripts_in("lua/scripts/" + std::string(GetParam()) + ".txt");
  ASSERT_FALSE(scripts.empty());
  for (const auto& [name, script] : scripts) {
    SCOPED_TRACE(name);
    expect_compiled(script);
  }
}

INSTANTIATE_TEST_SUITE_P(Lua, Idioms, testing::Values("numbers", "control", "functions", "tables", "classes", "state"),
                         [](const auto& each) { return std::string(each.param); });

// The line at fault ends with "-- refused: " and a part of the reason.
TEST(Refusals, SayWhereAndWhyAndStillRunRight) {
  const auto scripts = scripts_in("lua/scripts/refusals.txt");
  ASSERT_FALSE(scripts.empty());
  for (const auto& [name, script] : scripts) {
    SCOPED_TRACE(name);
    const std::string mark = "-- refused: ";
    const std::string before = script.substr(0, script.find(mark) + mark.size());
    const auto interpreted = play(script, Tier::interpreted);
    const auto automatic = play(script, Tier::automatic);
    ASSERT_TRUE(interpreted->step(steps) && automatic->step(steps)) << describe_error(*automatic);
    EXPECT_EQ(first_difference(*interpreted, *automatic), "");
    const Reason reason = automatic->status("update").reason.value_or(Reason{});
    EXPECT_EQ(reason.where.line, 1 + std::count(before.begin(), before.end(), '\n'));
    EXPECT_THAT(reason.why,
                testing::HasSubstr(script.substr(before.size(), script.find('\n', before.size()) - before.size())));
  }
}

TEST(Errors, OfOneParticleAreTheInterpretersOwn) {
  for (const std::string fault :
       {"p.z = 1 // (p.id - 20)", "p.z = ({ 1, 2 })[p.id // 36 * 2 + 1] + 1", "if p.id == 9 then p.sise = 1 end",
        "assert(p.id ~= 5, 'id ' .. p.id)", "if p.id == 3 then error('three') end",
        "p.z = (p.id == 4 and 0.5 or 1) | 0", "for _ = 1, 2, p.id - 7 do p.z = 1 end", "p.z = p.id ~= 8 and 1",
        "p.z = math.random(1, 35 - p.id)"}) {
    SCOPED_TRACE(fault);
    const std::string script = "function update(p)\n" + fault + "\nend";
    const auto interpreted = play(script, Tier::interpreted);
    ASSERT_FALSE(interpreted->step());
    for (const Tier tier : compiled_tiers()) {
      const auto compiled = play(script, tier);
      EXPECT_FALSE(compiled->step());
      EXPECT_EQ(describe_error(*compiled), describe_error(*interpreted));
    }
  }
}

}  // namespace
}  // namespace polymote::test
