// What a real game does to a host: hitches, its own floating-point mode, and bad files in its folders.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>

#include "api/game.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::HasSubstr;

TEST(Mishaps, AHitchDoesNotAddToAnInheritedVelocity) {
  Game game(one_emitter("rate = 60\ninherit_velocity = 1"));
  const InstanceId instance = game.start();
  game.host.move(instance, {{20, 0, 0}});
  game.host.advance(2);
  ASSERT_EQ(game.alive(instance), 15U);
  EXPECT_THAT(game.values(instance, "vx"), Each(FloatNear(10, 1e-3)));
}

void run_rounding_down(size_t jobs, const std::function<void(size_t)>& work) {
  const int outer = std::fegetround();
  std::fesetround(FE_DOWNWARD);
  while (jobs > 0) work(--jobs);
  std::fesetround(outer);
}

TEST(Mishaps, TheGamesFloatingPointModeChangesNothingAndIsKept) {
  const auto play = [] {
    // Enough for two jobs.
    Game game(one_emitter("capacity = 20000\nbursts = [{ count = 20000 }]",
                          "function update(p) p.vx = math.sin(p.id) / 3 p.r = 0 / p.vy end"),
              {.parallel_for = run_rounding_down, .threads = 2});
    const InstanceId instance = game.start();
    game.run(2);
    return game.values(instance, "vx");
  };
  const std::vector<float> expected = play();
  EXPECT_EQ(expected.at(1), 0.280490339F);
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID);
  const std::vector<float> found = play();
  const volatile float one = 1, sum = one + 1e-30F;
  std::fesetenv(FE_DFL_ENV);
  EXPECT_TRUE(found == expected);
  EXPECT_GT(static_cast<float>(sum), 1);
}

TEST(Mishaps, AFolderOfPluginsThatCannotBeReadGetsOneWarning) {
  Game game(one_emitter(three_for_ever), {.plugin_folders = {"/no/such/folder"}});
  EXPECT_TRUE(game.start());
  EXPECT_THAT(std::exchange(game.log, ""), HasSubstr("/no/such/folder: warning: this is left out: "));
  EXPECT_TRUE(game.start());
  EXPECT_EQ(game.log, "");
}

TEST(Mishaps, APlayThatFailsInItsPrewarmLeavesNothing) {
  Game game(one_emitter("rate = 60", "function tick(e) assert(e.time < 0.5) end"));
  game.files["fx/a.toml"].insert(0, "prewarm = 1\n");
  EXPECT_FALSE(game.start());
  EXPECT_EQ(game.code(), ErrorCode::bad_effect);
  EXPECT_EQ(game.host.statistics().instances, 0U);
}

TEST(Mishaps, AReloadKeepsAParamWithinItsNewRange) {
  Game game(one_emitter(three_for_ever, "function update(p) p.r = params.k end"));
  const std::string emitter = game.files["fx/a.toml"];
  game.files["fx/a.toml"] = "params.k = { default = 1, min = 0, max = 10 }\n" + emitter;
  const InstanceId instance = game.start("fx/a.toml", {.params = {{"k", 7}}});
  game.files["fx/a.toml"] = "params.k = { default = 1, min = 0, max = 3 }\n" + emitter;
  ASSERT_TRUE(game.host.reload(game.effect) && game.run(1));
  EXPECT_EQ(game.values(instance, "r"), std::vector<float>(3, 3));
}

}  // namespace
}  // namespace polymote::test
