#include <numbers>

#include "scene/yard.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::SizeIs;

/// An object with one effect, "e", whose one emitter is "m". `code` is its update, in which `n` counts the steps
/// from 1.
Playground::Files carrier(const std::string& emitter, const std::string& code, const std::string& attachment = "",
                          const std::string& others = "") {
  return {
      {"scene.toml", "[[object]]\nbehaviour = 'b.lua'\neffects = [{ file = 'e.toml'" + attachment + " }]\n" + others},
      {"e.toml", "params.k = { default = 0, min = 0, max = 2 }\n[[emitter]]\nname = 'm'\nlifetime = 9\n" + emitter},
      {"b.lua", "n = 0\nfunction update(dt) n = n + 1 " + code + " end"}};
}

TEST(Attached, LeavesAnEvenStreamWithinAStep) {
  Yard yard(carrier("rate = 600", "body.translate(0, 0, 60 * dt)", ", offset = [0, 1, -2]"));
  ASSERT_TRUE(yard.step(5)) << yard.messages();
  const std::vector<float> z = yard.values(field::z);
  ASSERT_THAT(z, SizeIs(50));
  for (size_t i = 0; i < z.size(); ++i) EXPECT_NEAR(z[i], -2 + 0.1 * static_cast<double>(i), 1e-5);
  EXPECT_THAT(yard.values(field::y), Each(1));
}

TEST(Attached, TurnsWithinAStep) {
  Yard yard(carrier("rate = 600\nvelocity = [0, 0, 1]", "body.rotate(0, 6 * dt, 0)", ", rotation = [0, 0.5, 0]"));
  ASSERT_TRUE(yard.step(5));
  const std::vector<float> vx = yard.values(field::vx);
  ASSERT_THAT(vx, SizeIs(50));
  for (size_t i = 0; i < vx.size(); ++i) EXPECT_NEAR(vx[i], std::sin(0.5 + 0.01 * static_cast<double>(i)), 1e-4);
}

TEST(Attached, InheritsTheObjectsVelocity) {
  Yard yard(carrier("rate = 600\ninherit_velocity = 0.5", "body.translate(8 * dt, 0, 0)"));
  ASSERT_TRUE(yard.step(3));
  EXPECT_THAT(yard.values(field::vx), testing::AllOf(SizeIs(30), Each(FloatNear(4, 1e-5F))));
}

TEST(Attached, ATeleportLeavesNoStreak) {
  Yard yard(carrier("rate = 600\nper_metre = 5\ninherit_velocity = 1",
                    "if n == 3 then body.teleport(100, 0, 0) body.rotate(0, 3, 0) end", ", offset = [0, 0, 1]"));
  ASSERT_TRUE(yard.step(5));
  const std::vector<float> x = yard.values(field::x);
  ASSERT_THAT(x, SizeIs(50));
  for (size_t i = 0; i < x.size(); ++i) EXPECT_NEAR(x[i], i < 20 ? 0 : 100 + std::sin(3), 1e-4);
}

TEST(Attached, SmokeOutlivesAStop) {
  Yard yard(carrier("rate = 60\nvelocity = [0, 6, 0]",
                    "if n == 11 then effects.stop('e') end if n == 31 then effects.play('e') end"));
  ASSERT_TRUE(yard.step(30));
  ASSERT_THAT(yard.values(field::y), SizeIs(10));
  EXPECT_NEAR(yard.values(field::y)[0], 3, 1e-4);
  yard.step(5);
  EXPECT_THAT(yard.values(field::y), SizeIs(15));
}

TEST(Attached, PlayRepeatsABurstAndLeavesASteadyStreamAlone) {
  Yard stream(carrier("rate = 6", "effects.play('e')"));
  ASSERT_TRUE(stream.step(60));
  EXPECT_THAT(stream.values(field::x), SizeIs(6));
  Yard shots(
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
  Yard yard(files);
  ASSERT_TRUE(yard.step(2));
  EXPECT_THAT(yard.values(field::size), testing::ElementsAre(1.5, 1.5, 2, 2, 2));
  EXPECT_EQ(yard.scene().effects()[0].instance.emitter(0).dropped, 999'999'997);
}

TEST(Attached, EachPlayingHasASeedOfItsOwn) {
  const auto files =
      carrier("bursts = [{ count = 4 }]\nsize = [0, 1]", "", "", "[[object]]\neffects = [{ file = 'e.toml' }]");
  Yard yard(files);
  Yard next(files, Tier::automatic, 1);
  ASSERT_TRUE(yard.step() && next.step());
  EXPECT_NE(yard.values(field::size, 0), yard.values(field::size, 1));
  EXPECT_NE(yard.values(field::size, 0), next.values(field::size, 0));
  EXPECT_NE(yard.values(field::size, 1), next.values(field::size, 0));
}

TEST(Solids, BounceParticlesAtAnySpeedEvenAtAJoint) {
  const std::string wall =
      solid({-5, -5, 10}, {10, 10, 0.001}, "bounce = 0.25") + solid({5, -5, 10}, {10, 10, 0.001}, "bounce = 0.25");
  Yard yard(carrier("bursts = [{ count = 1 }]\nvelocity = [0, 0, 1200]", "", "", wall));
  ASSERT_TRUE(yard.step());
  EXPECT_THAT(yard.values(field::vz), testing::ElementsAre(-300));
  EXPECT_THAT(yard.values(field::z), testing::ElementsAre(FloatNear(7.5, 0.01F)));
}

TEST(Solids, HoldParticlesThatRestAndSlideOnThem) {
  std::string tiles;
  for (int i = -1; i < 9; ++i) tiles += solid({i * 1.0, -0.7, 0}, {1, 0.1, 9}, "bounce = 0.3");
  Yard yard(
      carrier("bursts = [{ count = 2000 }]\nvelocity = [2, 0, 0]\nvelocity_spread = [0, 2, 1]\ngravity = [0, -9.8, 0]",
              "", "", tiles));
  ASSERT_TRUE(yard.step(180));
  EXPECT_THAT(yard.values(field::y), testing::AllOf(SizeIs(2000), Each(FloatNear(-0.6F, 0.005F))));
  EXPECT_THAT(yard.values(field::vx), Each(2));
}

TEST(Solids, KeepParticlesInARoomOfTurnedWalls) {
  std::string room = solid({0, -4, 0}, {20, 0.01, 20}) + solid({0, 4, 0}, {20, 0.01, 20});
  for (int i = 0; i < 5; ++i) {
    const double angle = i * 0.4 * std::numbers::pi;
    room += solid({4 * std::sin(angle), -5, 4 * std::cos(angle)}, {9, 10, 0.01},
                  "bounce = 0.9\nrotation = [0, " + std::to_string(angle) + ", 0]");
  }
  Yard yard(
      carrier("bursts = [{ count = 2000 }]\nvelocity_spread = [200, 200, 200]\ngravity = [0, -30, 0]", "", "", room));
  ASSERT_TRUE(yard.step(240));
  for (const size_t column : {field::x, field::y, field::z}) {
    EXPECT_THAT(yard.values(column), testing::AllOf(SizeIs(2000), Each(FloatNear(0, 5))));
  }
}

TEST(Solids, KeepSlidingParticlesInsideWallsThatStandOnTheFloor) {
  std::string room = solid({0, -2, 0}, {4, 1, 4}) + solid({0, 1, 0}, {4, 1, 4});
  for (const double side : {-2.5, 2.5}) room += solid({side, -1, 0}, {1, 2, 4}) + solid({0, -1, side}, {4, 2, 1});
  for (const std::string gravity : {"[0, -9.8, 0]", "[0, 9.8, 0]", "[3, -9.8, 0]"}) {
    Yard yard(carrier("bursts = [{ count = 2000 }]\nspeed = 6\ncone = 3.14\ngravity = " + gravity, "", "", room));
    ASSERT_TRUE(yard.step(200));
    for (const size_t column : {field::x, field::y, field::z}) {
      EXPECT_THAT(yard.values(column), testing::AllOf(SizeIs(2000), Each(FloatNear(0, 2.001F)))) << gravity;
    }
  }
}

TEST(Solids, LetOutParticlesThatAreBornInside) {
  Yard yard(carrier("bursts = [{ count = 1 }]\nvelocity = [6, 0, 0]", "", ", offset = [0, 0.5, 0]", "solid = true"));
  ASSERT_TRUE(yard.step(60));
  EXPECT_THAT(yard.values(field::x), testing::ElementsAre(FloatNear(6, 1e-4F)));
}

}  // namespace
}  // namespace polymote::test
