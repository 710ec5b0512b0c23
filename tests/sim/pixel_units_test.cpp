// Effects with units = "pixels", and the `direction` of `speed`.
#include <numbers>

#include "runtime/script/noise.hpp"
#include "sim/lua.hpp"

namespace polymote::test {
namespace {

Playground::Files in_pixels(const std::string& settings, const std::string& top = "") {
  return {{"effect.toml", "units = 'pixels'\n" + top + "\n[[emitter]]\n" + settings}};
}

TEST(PixelUnits, ShapesLieInThePlaneAndAreEvenOverIt) {
  // With the mean of y² for the default size.
  const std::map<std::string, double> shapes{{"'disc'", 2500},
                                             {"'sphere'", 2500},
                                             {"'ring'", 5000},
                                             {"'sphere', surface = true", 5000},
                                             {"'box'", 10'000.0 / 12},
                                             {"'box', size = [10, 60]", 300},
                                             {"'line', from = [0, -30], to = [0, 30]", 300}};
  for (const auto& [shape, wanted] : shapes) {
    Playground play(in_pixels("bursts = [{ count = 4000 }]\nshape = { type = " + shape + " }"));
    ASSERT_TRUE(play.step()) << shape;
    double squares = 0;
    for (const float y : play.values("y")) squares += y * y;
    EXPECT_NEAR(squares / 4000 / wanted, 1, 0.05) << shape;
    EXPECT_THAT(play.values("z"), testing::Each(0)) << shape;
    EXPECT_EQ(play.values("size").at(0), 10);
  }
}

TEST(PixelUnits, TheFanIsEvenAboutItsDirection) {
  for (const auto& [keys, middle] : std::map<std::string, double>{
           {"", -std::numbers::pi / 2}, {"direction = [3, 3]", std::numbers::pi / 4}, {"direction = '$aim'", 0}}) {
    Playground play(in_pixels("bursts = [{ count = 4000 }]\nspeed = 50\ncone = 1\n" + keys,
                              "params = { aim = { vector = [7, 0] } }"));
    ASSERT_TRUE(play.step());
    std::array<int, 4> quarters{};
    for (const auto& [x, y, z] : vectors(play, field::vx)) {
      ASSERT_EQ(z, 0);
      ASSERT_NEAR(std::hypot(x, y), 50, 1e-4);
      ++quarters.at(static_cast<size_t>(std::floor((std::atan2(y, x) - middle + 1) * 2)));
    }
    for (const int count : quarters) EXPECT_NEAR(count, 1000, 90) << keys;
  }
}

TEST(PixelUnits, NothingGainsAZOnAnyTier) {
  const Playground::Files files = in_pixels(R"(
    rate = 200
    speed = [50, 300]
    cone = 3.2
    velocity_spread = [40, 40]
    gravity = [0, 400]
    shape = { type = 'sphere', radius = 20 }
    attractors = [{ type = 'turbulence', scroll = [5, 0] }, { type = 'vortex' }, { type = 'point', position = [9, 9] }]
    colliders = [{ type = 'plane', position = [0, 90] }, { type = 'box', position = [0, 60], size = [80, 10] },
                 { type = 'sphere', position = [70, 0], radius = 30 }])");
  Playground reference(files, Tier::interpreted);
  ASSERT_TRUE(reference.step(90));
  EXPECT_THAT(reference.values("z"), testing::Each(0));
  EXPECT_THAT(reference.values("vz"), testing::Each(0));
  EXPECT_THAT(reference.values("y"),
              testing::AllOf(testing::Each(testing::Le(90.001)), testing::Contains(testing::Gt(89))));
  for (const Tier tier : compiled_tiers()) {
    Playground play(files, tier);
    play.step(90);
    EXPECT_EQ(first_difference(reference, play), "");
  }
}

TEST(PixelUnits, AVortexTurnsClockwise) {
  Playground play(in_pixels("bursts = [{ count = 1 }]\nposition = [50, 0]\nattractors = [{ type = 'vortex' }]"));
  ASSERT_TRUE(play.step());
  EXPECT_THAT(vectors(play, field::vx).at(0), is_near({0, 100.0 / 60, 0}, 1e-3));
}

TEST(PixelUnits, TurbulenceHasNoSinksAndAMeanSpeedOfOne) {
  constexpr int count = 20'000;
  double speed = 0;
  double divergence = 0;
  double shear = 0;
  for (int i = 0; i < count; ++i) {
    const auto at = [&](double x, double y) { return planar_curl(Vector{i % 141 * 0.37 + x, i * 0.00263 + y, 0}); };
    constexpr double step = 0.002;
    speed += std::hypot(at(0, 0)[0], at(0, 0)[1]);
    if (i % 20 != 0) continue;
    const double along_x = at(step, 0)[0] - at(-step, 0)[0];
    divergence += std::abs(along_x + at(0, step)[1] - at(0, -step)[1]);
    shear += std::abs(along_x);
  }
  EXPECT_NEAR(speed / count, 1, 0.03);
  EXPECT_LT(divergence, 0.01 * shear);
}

TEST(PixelUnits, TheFarSideOfAScreenIsNotFarAway) {
  for (const auto& [x, origin] : std::map<int, double>{{3840, 0}, {1'000'000, 1'000'000}}) {
    Playground play(in_pixels("rate = 60\nposition = [" + std::to_string(x) + ", 0]"));
    ASSERT_TRUE(play.step());
    EXPECT_EQ(play.instance().emitter(0).frame.pose.position[0], origin);
  }
}

TEST(PixelUnits, WhatHasNoMeaningIn2dIsRefused) {
  const auto error_of = [](const Playground::Files& files) { return Playground(files).error().value().message; };
  EXPECT_THAT(error_of(in_pixels("colliders = [{ type = 'heightfield' }]")), testing::HasSubstr("is 3D"));
  EXPECT_THAT(error_of(in_pixels("shape = { type = 'mesh' }")), testing::HasSubstr("is 3D"));
  EXPECT_THAT(error_of(in_pixels("gravity = [1]")), testing::HasSubstr("two numbers, [x, y]"));
  EXPECT_THAT(error_of(in_pixels("direction = [0, 1, 1]")), testing::HasSubstr("two numbers, [x, y]"));
  EXPECT_THAT(error_of(emitter("gravity = [0, 1]")), testing::HasSubstr("three numbers"));
  Playground::Files mixed = emitter("from = 'flat.toml'");
  mixed["flat.toml"] = in_pixels("").at("effect.toml");
  EXPECT_THAT(error_of(mixed), testing::HasSubstr("which is in pixels"));
}

TEST(Direction, TurnsTheConeIn3d) {
  Playground play(emitter("bursts = [{ count = 500 }]\nspeed = 2\ncone = 0.3\ndirection = [0, -3, 4]"));
  ASSERT_TRUE(play.step());
  double widest = 0;
  for (const Vector& velocity : vectors(play, field::vx))
    widest = std::max(widest, std::acos(std::min(dot(velocity, Vector{0, -0.3, 0.4}), 1.0)));
  EXPECT_NEAR(widest, 0.3, 0.005);
}

TEST(Direction, IsUpWhileItsParamIsZero) {
  Playground play(in_pixels("rate = 60\nspeed = 2\ndirection = '$aim'", "params = { aim = { vector = 0 } }"));
  ASSERT_TRUE(play.step());
  EXPECT_THAT(vectors(play, field::vx).at(0), is_near({0, -2, 0}));
}

TEST(HexColors, MayHaveAnAlphaWhichIsNotDecoded) {
  Playground play(Playground::Files{{"effect.toml",
                                     "params = { team = { color = '#ff000033' } }\n[[emitter]]\nname = 'a'\nrate = 60\n"
                                     "color = '#0080FF80'\ncolor_over_life = ['#ffffff', '#ffffff66']"}});
  ASSERT_TRUE(play.step());
  EXPECT_NEAR(play.values("g").at(0), 0.21586, 1e-5);
  EXPECT_FLOAT_EQ(play.values("a").at(0), 128.0F / 255);
  EXPECT_EQ(play.instance().params()[3], 0.2);
  EXPECT_EQ(play.instance().description().emitters[0].look.color_over_life.at(1)[3], 0.4);
}

}  // namespace
}  // namespace polymote::test
