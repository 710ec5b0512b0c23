#include <numbers>

#include "scene/carrier.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::SizeIs;

TEST(Attached, LeavesAnEvenStreamWithinAStep) {
  SceneFixture fixture(carrier("rate = 600", "body.translate(0, 0, 60 * dt)", ", offset = [0, 1, -2]"));
  ASSERT_TRUE(fixture.step(5)) << fixture.messages();
  const std::vector<float> z = fixture.values(field::z);
  ASSERT_THAT(z, SizeIs(50));
  for (size_t i = 0; i < z.size(); ++i) EXPECT_NEAR(z[i], -2 + 0.1 * static_cast<double>(i), 1e-5);
  EXPECT_THAT(fixture.values(field::y), Each(1));
}

TEST(Attached, TurnsWithinAStep) {
  SceneFixture fixture(
      carrier("rate = 600\nvelocity = [0, 0, 1]", "body.rotate(0, 6 * dt, 0)", ", rotation = [0, 0.5, 0]"));
  ASSERT_TRUE(fixture.step(5));
  const std::vector<float> vx = fixture.values(field::vx);
  ASSERT_THAT(vx, SizeIs(50));
  for (size_t i = 0; i < vx.size(); ++i) EXPECT_NEAR(vx[i], std::sin(0.5 + 0.01 * static_cast<double>(i)), 1e-4);
}

TEST(Attached, InheritsTheObjectsVelocity) {
  SceneFixture fixture(carrier("rate = 600\ninherit_velocity = 0.5", "body.translate(8 * dt, 0, 0)"));
  ASSERT_TRUE(fixture.step(3));
  EXPECT_THAT(fixture.values(field::vx), testing::AllOf(SizeIs(30), Each(FloatNear(4, 1e-5F))));
}

TEST(Attached, ATeleportLeavesNoStreak) {
  SceneFixture fixture(carrier("rate = 600\nper_metre = 5\ninherit_velocity = 1",
                               "if n == 3 then body.teleport(100, 0, 0) body.rotate(0, 3, 0) end",
                               ", offset = [0, 0, 1]"));
  ASSERT_TRUE(fixture.step(5));
  const std::vector<float> x = fixture.values(field::x);
  ASSERT_THAT(x, SizeIs(50));
  for (size_t i = 0; i < x.size(); ++i) EXPECT_NEAR(x[i], i < 20 ? 0 : 100 + std::sin(3), 1e-4);
}

TEST(Attached, SmokeOutlivesAStop) {
  SceneFixture fixture(carrier("rate = 60\nvelocity = [0, 6, 0]",
                               "if n == 11 then effects.stop('e') end if n == 31 then effects.play('e') end"));
  ASSERT_TRUE(fixture.step(30));
  ASSERT_THAT(fixture.values(field::y), SizeIs(10));
  EXPECT_NEAR(fixture.values(field::y)[0], 3, 1e-4);
  fixture.step(5);
  EXPECT_THAT(fixture.values(field::y), SizeIs(15));
}

TEST(Attached, PlayRepeatsABurstAndLeavesASteadyStreamAlone) {
  SceneFixture stream(carrier("rate = 6", "effects.play('e')"));
  ASSERT_TRUE(stream.step(60));
  EXPECT_THAT(stream.values(field::x), SizeIs(6));
  SceneFixture shots(
      carrier("bursts = [{ count = 3 }]", "if n == 5 or n == 7 then effects.play('e') end", ", playing = false"));
  ASSERT_TRUE(shots.step(4));
  EXPECT_THAT(shots.values(field::x), SizeIs(0));
  shots.step(9);
  EXPECT_THAT(shots.values(field::x), SizeIs(6));
}

TEST(Attached, ABurstAndAParamApplyInTheSameStep) {
  Playground::Files files = carrier("script = 'm.lua'\ncapacity = 5",
                                    "effects.set('e', 'k', n * 1.5) effects.burst('e', 'm', n == 1 and 2.9 or 1e9)");
  files["m.lua"] = "function init(p) p.size = params.k end";
  SceneFixture fixture(files);
  ASSERT_TRUE(fixture.step(2));
  EXPECT_THAT(fixture.values(field::size), testing::ElementsAre(1.5, 1.5, 2, 2, 2));
  EXPECT_EQ(fixture.scene().instances()[0].emitters()[0].dropped, 999'999'997);
}

TEST(Attached, EachPlayingHasASeedOfItsOwn) {
  const auto files =
      carrier("bursts = [{ count = 4 }]\nsize = [0, 1]", "", "", "[[object]]\neffects = [{ file = 'e.toml' }]");
  SceneFixture fixture(files);
  SceneFixture next(files, Tier::automatic, 1);
  ASSERT_TRUE(fixture.step() && next.step());
  EXPECT_NE(fixture.values(field::size, 0), fixture.values(field::size, 1));
  EXPECT_NE(fixture.values(field::size, 0), next.values(field::size, 0));
  EXPECT_NE(fixture.values(field::size, 1), next.values(field::size, 0));
}

TEST(Attached, WhatSetupAndTickAskForTurnsAsItsOwnBirthsDo) {
  const std::string start =
      "lifetime = 9\nshape = { type = 'line', from = [1, 0, 0], to = [1, 0, 0] }\nvelocity = [0, 2, 0]\n";
  for (const std::string callback : {"setup", "tick"}) {
    SceneFixture fixture(
        {{"scene.toml", "[[object]]\nrotation = [0, 0, 1.5707963267949]\neffects = [{ file = 'e.toml' }]"},
         {"e.toml", "[[emitter]]\nscript = 'own.lua'\nbursts = [{ count = 1 }]\n" + start +
                        "[[emitter]]\nscript = 'kid.lua'\n" + start +
                        "[[emitter]]\nname = 'mark'\n[[emitter]]\nname = 'local'\nspace = 'local'\n" + start},
         {"own.lua", "function init(p) fx.emit('kid', 1) end function " + callback +
                         "(e) if e.time == 0 then fx.emit('kid', 1) fx.emit('local', 1) end end"},
         {"kid.lua", "function init(p) if p.id == 0 then fx.emit('mark', 1) end end"}});
    ASSERT_TRUE(fixture.step(2)) << fixture.messages();
    const auto are = [](float first, float second) {
      return testing::ElementsAre(FloatNear(first, 1e-5F), FloatNear(second, 1e-5F));
    };
    // The second is the child of a particle, and keeps the world's axes.
    EXPECT_THAT(fixture.values(field::vx, 0, 1), are(-2, 0));
    EXPECT_THAT(fixture.values(field::vy, 0, 1), are(0, 2));
    EXPECT_THAT(fixture.values(field::x, 0, 1), are(-2.F / 60, 1));
    EXPECT_THAT(fixture.values(field::y, 0, 2), testing::ElementsAre(FloatNear(1, 1e-5F)));
    EXPECT_THAT(fixture.values(field::vy, 0, 3), testing::ElementsAre(FloatNear(2, 1e-5F)));
  }
}

}  // namespace
}  // namespace polymote::test
