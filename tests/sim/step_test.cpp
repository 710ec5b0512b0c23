// The rules of one step, on every tier.
#include <cmath>

#include "sim/lua.hpp"

namespace polymote::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;

class StepRules : public testing::TestWithParam<Tier> {};
INSTANTIATE_TEST_SUITE_P(Tiers, StepRules, testing::ValuesIn(all_tiers()), tier_name);

const std::string one_birth = "bursts = [{ at = 0, count = 1 }]\n";

TEST_P(StepRules, ATwoSecondLifeEndsOnStep120) {
  Playground play(emitter(one_birth, "function update(p, dt) p.r, p.g = p.age, p.progress end"), GetParam());
  ASSERT_TRUE(play.step(119));
  EXPECT_THAT(play.values("r"), ElementsAre(static_cast<float>(119.0 / 60)));
  EXPECT_THAT(play.values("g"), ElementsAre(static_cast<float>(119.0 / 120)));
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.ids(), ElementsAre());
}

TEST_P(StepRules, GravityGivesTheExactParabolaFromTheMomentOfBirth) {
  Playground play(emitter("rate = 7\nvelocity = [1, 5, 0]\ngravity = [0, -9.8, 0]\nspin = 2\nposition = [0, 1, 3]"),
                  GetParam());
  ASSERT_TRUE(play.step(60));
  const std::vector<float> y = play.values("y");
  ASSERT_EQ(y.size(), 7U);
  for (size_t n = 0; n < y.size(); ++n) {
    const double age = 1 - static_cast<double>(n) / 7;
    EXPECT_NEAR(y[n], 1 + 5 * age - 4.9 * age * age, 2e-5);
    EXPECT_NEAR(play.values("x")[n], age, 2e-5);
    EXPECT_NEAR(play.values("angle")[n], 2 * age, 2e-5);
  }
  EXPECT_THAT(play.values("z"), Each(3));
}

TEST_P(StepRules, ANewbornGetsItsBirthTimeAndTheRestOfTheStep) {
  Playground play(emitter("rate = 240", R"(
    function init(p, t) p.r, p.b = t * 240, p.age + p.progress end
    function update(p, dt) p.g, p.a = dt * 240, dt == 1 / 60 and 1 or 0 end)"),
                  GetParam());
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.values("r"), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(play.values("g"), ElementsAre(4, 3, 2, 1));
  EXPECT_THAT(play.values("b"), Each(0));
  EXPECT_THAT(play.values("a"), ElementsAre(1, 0, 0, 0));
}

TEST_P(StepRules, InitSeesStartValuesInTheEmittersFrame) {
  Playground play(emitter(one_birth + "position = [10, 0, 0]\nsize = 3\nattributes = { heat = 4 }\nintegrate = false",
                          "function init(p, t) p.r, p.x = p.x + p.size * p.heat, 1 end"),
                  GetParam());
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.values("r"), ElementsAre(12));
  EXPECT_THAT(play.values("x"), ElementsAre(11));
}

TEST_P(StepRules, FieldsAreRoundedAfterACallbackAndNotInsideIt) {
  Playground play(burst(1, R"(
    function init(p, t) p.r = 0.1; p.g = (p.r - 0.1) * 1e9 end
    function update(p, dt) p.b = (p.r - 0.1) * 1e9 end)"),
                  GetParam());
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.values("g"), ElementsAre(0));
  EXPECT_THAT(play.values("b"), ElementsAre(static_cast<float>((double{0.1F} - 0.1) * 1e9)));
}

TEST_P(StepRules, AliveKillsInInitAndInUpdate) {
  Playground play(burst(9, R"(
    function init(p, t) p.alive = p.id % 3 ~= 0 end
    function update(p, dt)
      assert(p.id % 3 ~= 0)
      p.r = p.r + 1
      if p.r > 2 and p.id > 4 then p.alive, p.x = false, 1 / 0 end
    end)"),
                  GetParam());
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.ids(), ElementsAre(1, 2, 4, 5, 7, 8));
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.ids(), ElementsAre(1, 2, 4));
  EXPECT_THAT(play.values("r"), Each(3));
  EXPECT_EQ(play.instance().emitter(0).lost, 0U);
}

TEST_P(StepRules, AnExpiredParticleGetsNoUpdate) {
  Playground play(
      emitter("rate = 500\nlifetime = [0.05, 0.2]", "function update(p, dt) assert(p.age < p.lifetime) end"),
      GetParam());
  EXPECT_TRUE(play.step(60));
  EXPECT_EQ(play.status("update").replayed, 0U);
}

TEST_P(StepRules, APositionThatStopsBeingFiniteIsRemovedWithOneWarning) {
  Playground play(burst(5, "function update(p, dt) p.z = 1 / (p.id - p.frame); p.frame = p.frame + 1 end"), GetParam());
  ASSERT_TRUE(play.step(3));
  EXPECT_THAT(play.ids(), ElementsAre(3, 4));
  EXPECT_EQ(play.instance().emitter(0).lost, 3U);
  ASSERT_EQ(play.diagnostics().size(), 1U);
  EXPECT_EQ(play.diagnostics()[0].severity, Severity::warning);
}

TEST_P(StepRules, SetupAndTickDriveTheEmitter) {
  Playground play(emitter("velocity = [1, 0, 0]", R"(
    function setup(e) e.capacity, e.rate, e.integrate = 20000, 60, false end
    function tick(e, dt) if e.alive >= 3 then e.rate = -5 end; print(e.time * 60) end)"),
                  GetParam());
  ASSERT_TRUE(play.step(5));
  EXPECT_THAT(play.values("x"), ElementsAre(0, 0, 0));
  EXPECT_EQ(play.printed(), "0.0\n1.0\n2.0\n3.0\n4.0\n");
}

TEST_P(StepRules, RangesAndSpreadsAreUniform) {
  Playground play(
      emitter("bursts = [{ at = 0, count = 4000 }]\nsize = [1, 3]\nvelocity = [0, 5, 0]\nvelocity_spread = [0, 2, 0]"),
      GetParam());
  ASSERT_TRUE(play.step());
  const std::vector<float> size = play.values("size");
  const std::vector<float> vy = play.values("vy");
  EXPECT_THAT(size, Each(AllOf(Ge(1), Le(3))));
  EXPECT_THAT(vy, Each(AllOf(Ge(4), Le(6))));
  size_t both_low = 0;
  for (size_t i = 0; i < size.size(); ++i) both_low += size[i] < 2 && vy[i] < 5 ? 1 : 0;
  EXPECT_NEAR(static_cast<double>(both_low), 1000, 110);
}

TEST_P(StepRules, FxFunctionsGiveTheirFormulas) {
  Playground play(burst(3, R"(function update(p, dt)
    p.r, p.g, p.b = fx.hsv(p.id / 6 - 1, 0.5, 2)
    p.x, p.y, p.z = fx.clamp(p.id, 0.5, 1.5), fx.mix(2, 4, p.id), fx.smoothstep(0, 4, p.id)
  end)"),
                  GetParam());
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.values("r"), ElementsAre(2, 2, 1));
  EXPECT_THAT(play.values("g"), ElementsAre(1, 2, 2));
  EXPECT_THAT(play.values("b"), Each(FloatNear(1, 1e-6F)));
  EXPECT_THAT(play.values("x"), ElementsAre(0.5, 1, 1.5));
  EXPECT_THAT(play.values("y"), ElementsAre(2, 4, 6));
  EXPECT_THAT(play.values("z"), ElementsAre(0, 0.15625, 0.5));
}

TEST(Emitters, AHostileNumberFromAScriptIsAnError) {
  for (const auto& [script, message] :
       std::map<std::string, std::string>{{"function tick(e, dt) e.rate = 0 / 0 end", "e.rate"},
                                          {"function tick(e, dt) e.y = 1 / 0 end", "e.y to inf"},
                                          {"function tick(e, dt) e.capacity = 5 end", "only setup"},
                                          {"function setup(e) e.capacity = 1 << 40 end", "from 0 to 100000000"}}) {
    Playground play(emitter("", script));
    EXPECT_FALSE(play.step());
    EXPECT_THAT(play.error().value().message, HasSubstr(message));
    EXPECT_EQ(play.error().value().where.line, 3U);
  }
}

TEST(Emitters, AnErrorStopsOnlyItsOwn) {
  Playground::Files files =
      emitter("rate = 60\n[[emitter]]\nname = \"other\"\nrate = 60", "function update(p, dt) error('no') end");
  Playground play(files);
  for (int step = 0; step < 3; ++step) EXPECT_FALSE(play.step());
  EXPECT_THAT(play.ids(1), ElementsAre(0, 1, 2));
  EXPECT_EQ(play.diagnostics().size(), 1U);
}

TEST(Emitters, InstancesKeepTheirOwnParamsAndShareTheirKernels) {
  Playground::Files files = burst(2, "function update(p, dt) p.x = p.x + params.speed end");
  files["effect.toml"] += "[params]\nspeed = 1\n";
  Playground play(files);
  ASSERT_TRUE(play.step(2));
  const size_t compiles = play.runtime().kernels.compiles();
  Instance other(play.effect(), 1);
  other.set_param(0, 5);
  ASSERT_TRUE(other.step() && other.step() && play.step());
  EXPECT_THAT(play.values("x"), Each(3));
  EXPECT_EQ(other.emitter(0).particles.floats(field::x)[0], 10);
  EXPECT_EQ(play.runtime().kernels.compiles(), compiles);
}

}  // namespace
}  // namespace polymote::test
