// fx.noise and fx.curl: what they promise as fields, and their bits on every tier.
#include "runtime/script/noise.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "support/differential.hpp"
#include "support/playground.hpp"

namespace polymote {
namespace {

using Point = Triple<double>;
using testing::ElementsAre;

std::vector<Point> scattered(size_t count) {
  std::mt19937_64 random(1);
  std::vector<Point> points(count);
  for (Point& point : points) {
    point = each_axis([&](size_t) { return static_cast<double>(random() >> 11U) * 0x1p-46 - 64; });
  }
  return points;
}

Point along(size_t axis, double length) {
  return each_axis([&](size_t each) { return each == axis ? length : 0; });
}

double length(const Point& vector) { return std::sqrt(dot(vector, vector)); }

TEST(Noise, KeepsItsValues) {
  EXPECT_EQ(noise(Point{0, 0, 0}), -0.203148589F);
  EXPECT_EQ(noise(Point{1.5, -2.25, 3}), -0.277593583F);
  EXPECT_EQ(noise(Point{-1e12, 7, 0.1}), -0.298133224F);
  EXPECT_THAT(curl(Point{0, 0, 0}), ElementsAre(-0.114902429F, 1.19342077F, -0.53164643F));
  EXPECT_THAT(curl(Point{1.5, -2.25, 3}), ElementsAre(0.151367426F, 0.759213924F, 0.67543751F));
}

TEST(Noise, FillsItsRangeEvenly) {
  const std::vector<Point> points = scattered(50'000);
  double sum = 0;
  double squares = 0;
  double largest = 0;
  for (const Point& point : points) {
    const double value = noise(point);
    sum += value;
    squares += value * value;
    largest = std::max(largest, std::abs(value));
  }
  const auto count = static_cast<double>(points.size());
  EXPECT_NEAR(sum / count, 0, 0.01);
  EXPECT_NEAR(std::sqrt(squares / count), 0.3, 0.02);
  EXPECT_THAT(largest, testing::AllOf(testing::Gt(0.8), testing::Le(1)));
}

TEST(Noise, IsSmoothAndChangesSignAboutOnceAUnitAlongEachAxis) {
  constexpr double step = 0.02;
  constexpr int steps = 25'000;
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto at = [&](int i) { return noise(along(axis, (i - steps / 2.0) * step)); };
    int changes = 0;
    double sharpest = 0;
    for (int i = 0; i < steps; ++i) {
      changes += (at(i) < 0) != (at(i + 1) < 0) ? 1 : 0;
      sharpest = std::max(sharpest, std::abs(at(i - 1) - 2 * at(i) + at(i + 1)));
    }
    EXPECT_NEAR(changes / (steps * step), 1, 0.15) << axis;
    EXPECT_LT(sharpest / (step * step), 40) << axis;
  }
}

TEST(Noise, IsAsLivelyAtWholeCoordinatesAsElsewhere) {
  constexpr int count = 2000;
  for (size_t axis = 0; axis < 3; ++axis) {
    double squares = 0;
    for (int i = 0; i < count; ++i) squares += std::pow(noise(along(axis, i)), 2);
    EXPECT_NEAR(std::sqrt(squares / count), 0.3, 0.03) << axis;
  }
}

TEST(Noise, IsZeroWhereAPointHasNoPlace) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  for (const double wild : {1e16, -1e308, inf, -inf, std::numeric_limits<double>::quiet_NaN()}) {
    for (size_t axis = 0; axis < 3; ++axis) {
      EXPECT_EQ(noise(along(axis, wild)), 0);
      EXPECT_THAT(curl(along(axis, wild)), ElementsAre(0, 0, 0));
    }
  }
}

TEST(Curl, HasUnitSpeedAndNoDrift) {
  const std::vector<Point> points = scattered(50'000);
  Point sum{};
  double speeds = 0;
  for (const Point& point : points) {
    sum = sum + curl(point);
    speeds += length(curl(point));
  }
  const auto count = static_cast<double>(points.size());
  EXPECT_NEAR(speeds / count, 1, 0.02);
  EXPECT_LT(length(sum) / count, 0.02);
}

TEST(Curl, HasNoDivergence) {
  constexpr double step = 1e-3;
  const std::vector<Point> points = scattered(2000);
  double terms = 0;
  for (const Point& point : points) {
    const Point slopes = each_axis([&](size_t axis) {
      return (curl(point + along(axis, step))[axis] - curl(point - along(axis, step))[axis]) / (2 * step);
    });
    ASSERT_NEAR(slopes[0] + slopes[1] + slopes[2], 0, 0.03);
    terms += length(slopes);
  }
  EXPECT_GT(terms / static_cast<double>(points.size()), 1);
}

TEST(Noise, KernelsGiveTheInterpretersBits) {
  const std::vector<std::pair<std::string, std::string>> scripts{
      {"a.lua",
       "function update(p) p.x, p.y, p.z = fx.noise(p.a, p.b, p.c), fx.noise(p.m, p.d * 1e9, 1), fx.noise(1, 2, 3) "
       "end"},
      {"a.lua", "function update(p) p.x, p.y, p.z = fx.curl(p.a, p.b, p.c) end"},
      {"a.as", "void update(Sample& p, double dt) { p.x = fx::noise(p.a, p.b, p.c); }"},
      {"a.as", "void update(Sample& p, double dt) { fx::curl(p.a, p.b, p.c, p.x, p.y, p.z); }"},
      {"a.py", "def update(p, dt):\n    p.x = fx.noise(p.a, p.b, p.n)\n"},
      {"a.py", "def update(p, dt):\n    p.x, p.y, p.z = fx.curl(p.a, p.b, p.c)\n"}};
  for (const auto& [file, source] : scripts) {
    const test::DifferentialResult result = test::run_differential({file, source, 0, 2000});
    EXPECT_EQ(result.load_error + result.refusal + result.difference, "") << source;
    EXPECT_EQ(result.compared, 2000U) << source;
  }
}

TEST(Noise, FastPrecisionStaysClose) {
  const auto files = [](const std::string& precision) {
    return test::Playground::Files{
        {"effect.toml", "precision = \"" + precision + "\"\n" + test::burst_effect("a.lua", 200)},
        {"a.lua", R"(function update(p)
           local x, y, z = fx.rand(-9, 9), fx.rand(-9, 9), p.id == 0 and 1 / 0 or fx.rand(-9, 9)
           p.r, p.vx, p.vy, p.vz = fx.noise(x, y, z), fx.curl(x, y, z)
         end)"}};
  };
  test::Playground exact(files("exact"), Tier::interpreted);
  ASSERT_TRUE(exact.step());
  for (const Tier tier : test::compiled_tiers()) {
    test::Playground fast(files("fast"), tier);
    ASSERT_TRUE(fast.step());
    for (const char* field : {"r", "vx", "vy", "vz"}) {
      EXPECT_THAT(fast.values(field), testing::Pointwise(testing::FloatNear(1e-4F), exact.values(field))) << field;
    }
  }
}

}  // namespace
}  // namespace polymote
