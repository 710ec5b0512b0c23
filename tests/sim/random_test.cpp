// The keyed random numbers: what they depend on, what they do not, and how even they are.
#include "runtime/script/random.hpp"

#include <cmath>
#include <set>

#include "sim/lua.hpp"

namespace polymote::test {
namespace {

constexpr const char* draws = R"(
  function init(p, t) p.r = fx.rand() end
  function update(p, dt)
    p.g = fx.rand()
    if p.id % 2 == 0 then p.a = fx.rand() end
    p.b = fx.rand(2, 3)
  end)";

TEST(Random, EveryTierDrawsTheSameAlsoUnderBranches) {
  Playground interpreted(burst(50, draws), Tier::interpreted);
  ASSERT_TRUE(interpreted.step(3));
  for (const Tier tier : compiled_tiers()) {
    Playground compiled(burst(50, draws), tier);
    ASSERT_TRUE(compiled.step(3));
    EXPECT_EQ(first_difference(interpreted, compiled), "");
  }
}

TEST(Random, DrawsDependOnSeedStepCallbackAndParticle) {
  std::set<float> seen;
  for (const uint64_t seed : {uint64_t{0}, uint64_t{1}, uint64_t{1} << 32U}) {
    Playground play(burst(4, draws), Tier::automatic, 1, seed);
    for (int step = 0; step < 2; ++step) {
      ASSERT_TRUE(play.step());
      for (const char* const name : {"r", "g"}) {
        for (const float value : play.values(name)) seen.insert(value);
      }
    }
  }
  EXPECT_EQ(seen.size(), 3U * 4 * 3);
}

TEST(Random, AnotherEmitterChangesNothing) {
  Playground alone(burst(4, draws));
  Playground::Files files = burst(4, draws);
  files["effect.toml"].insert(
      0, "[[emitter]]\nname = \"first\"\nscript = \"test.lua\"\nbursts = [{ at = 0, count = 4 }]\n");
  Playground together(files);
  ASSERT_TRUE(alone.step(2) && together.step(2));
  EXPECT_EQ(together.values("g", 1), alone.values("g"));
  EXPECT_NE(together.values("g", 0), alone.values("g"));
}

// Users' effects look as they do because of these numbers, so they may never change.
TEST(Random, TheSequenceIsFrozen) {
  const auto key = key_with(stream_key(emitter_key(7, "water"), 3, RngStream::update), 11);
  EXPECT_THAT((std::array{key.draw(0), key.draw(1), key.draw(2)}), testing::ElementsAre(12126062U, 3800543U, 3506801U));
}

/// Chi-squared over a 16 by 16 grid has a mean of 255 and a deviation of 22.6.
template <class Pair>
double unevenness(Pair pair) {
  constexpr uint32_t samples = 1U << 16U;
  std::array<double, 256> counts{};
  for (uint32_t i = 0; i < samples; ++i) {
    const auto [a, b] = pair(i);
    ++counts[(a >> 20U) * 16 + (b >> 20U)];
  }
  double sum = 0;
  for (const double count : counts) sum += std::pow(count - samples / 256.0, 2) / (samples / 256.0);
  return sum;
}

TEST(Random, NeighbouringDrawsAreIndependent) {
  const auto draw = [](uint64_t seed, uint64_t step, uint64_t id, uint32_t number) {
    return key_with(stream_key(emitter_key(seed, "a"), step, RngStream::update), id).draw(number);
  };
  EXPECT_NEAR(unevenness([&](uint32_t i) { return std::pair(draw(0, 0, i, 0), draw(0, 0, i, 1)); }), 255, 90);
  EXPECT_NEAR(unevenness([&](uint32_t i) { return std::pair(draw(0, 0, i, 0), draw(0, 0, i + 1, 0)); }), 255, 90);
  EXPECT_NEAR(unevenness([&](uint32_t i) { return std::pair(draw(0, i, 0, 0), draw(0, i + 1, 0, 0)); }), 255, 90);
  EXPECT_NEAR(unevenness([&](uint32_t i) { return std::pair(draw(i, 0, 0, 0), draw(i + 1, 0, 0, 0)); }), 255, 90);
  EXPECT_NEAR(unevenness([&](uint32_t i) { return std::pair(draw(0, 0, 0, i), draw(0, 0, 0, i + 1)); }), 255, 90);
}

}  // namespace
}  // namespace polymote::test
