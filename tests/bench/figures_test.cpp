// The arithmetic of a benchmark, on made-up times and counts.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/bench/baseline.hpp"
#include "tools/bench/statistics.hpp"

namespace polymote::bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Round round_of(std::vector<Round::Step> steps) { return {std::move(steps), 1, 0.75}; }

Report report_of(const Figures& figures) {
  return {.groups = {{.effect = "e", .rows = {{.language = "lua", .tier = Tier::jit, .figures = figures}}}}};
}

std::optional<Change> change_of(double ns, double spread, double particles = 1000) {
  Report report = report_of({.particles = particles, .ns = ns, .spread = spread});
  compare_with({.rows = {{"e", "lua", "vector", "exact", 1000, 1},
                         {"e", "lua", "jit", "exact", 100, 1},
                         {"e", "lua", "jit", "exact", 1000, 10, 0.05}}},
               {}, report);
  return report.groups[0].rows[0].change;
}

TEST(Figures, GivesTheMedianRoundWhateverOneOutlierDoes) {
  std::vector<Round> rounds;
  for (const double seconds : {3e-6, 1e-6, 900e-6, 2e-6, 4e-6}) rounds.push_back(round_of({{seconds, 1000}}));
  const Figures figures = figures_of(rounds).value();
  EXPECT_DOUBLE_EQ(figures.ns, 3);
  EXPECT_NEAR(figures.mean_ns, 182, 1e-3);
  EXPECT_DOUBLE_EQ(figures.spread, (4.0 - 2) / 3);
  EXPECT_DOUBLE_EQ(figures.fit(), 2e6 / 3);
  EXPECT_DOUBLE_EQ(figures.waited, 0.25);
  EXPECT_NEAR(figures.p99_ms, 0.004 + 0.96 * 0.896, 1e-6);
}

TEST(Figures, WeighsAStepByItsParticles) {
  const std::vector rounds{round_of({{9e-6, 900}, {11e-6, 100}}), round_of({{1, 0}})};
  const Figures figures = figures_of(rounds).value();
  EXPECT_EQ(figures.rounds, 1);
  EXPECT_DOUBLE_EQ(figures.ns, 20);
  EXPECT_DOUBLE_EQ(figures.particles, 500);
  EXPECT_FALSE(figures_of(std::span(rounds).last(1)));
}

TEST(StepRange, OfABurstLastsWhileHalfOfItLives) {
  const StepRange range = busiest_range(std::vector<uint64_t>{0, 0, 100, 80, 60, 40, 20, 0});
  EXPECT_EQ(range.first, 2);
  EXPECT_EQ(range.length, 3);
  EXPECT_EQ(range.particles, 80);
}

TEST(StepRange, OfAStreamStartsWhenItIsFull) {
  std::vector<uint64_t> counts;
  for (uint64_t step = 1; step <= 600; ++step) counts.push_back(std::min<uint64_t>(step, 200));
  const StepRange range = busiest_range(counts);
  EXPECT_EQ(range.first, 195);
  EXPECT_EQ(range.length, longest_range);
  EXPECT_NEAR(range.particles, 200, 0.1);
}

TEST(Baseline, CountsOnlyWhatIsBeyondTheNoise) {
  EXPECT_EQ(change_of(10.9, 0)->trend, Trend::steady);
  EXPECT_EQ(change_of(12, 0)->trend, Trend::slower);
  EXPECT_NEAR(change_of(12, 0)->fraction, 0.2, 1e-12);
  EXPECT_EQ(change_of(12, 0.2)->trend, Trend::steady);
  EXPECT_EQ(change_of(8, 0)->trend, Trend::faster);
}

TEST(Baseline, MatchesOnlyRowsOfAboutTheSameSize) {
  EXPECT_NEAR(change_of(12, 0, 110)->fraction, 11, 1e-12);
  EXPECT_FALSE(change_of(12, 0, 500));
}

TEST(Baseline, MissesACompiledRowOnlyIfItWasAskedFor) {
  const auto lost_with = [](const Settings& settings) {
    Report report = report_of({.particles = 1, .ns = 1});
    compare_with({.rows = {{"e", "lua", "jit", "exact", 1, 1}, {"e", "python", "jit", "fast", 1, 1}}}, settings,
                 report);
    return report.groups[0].lost;
  };
  EXPECT_THAT(lost_with({}), ElementsAre("python, jit"));
  EXPECT_THAT(lost_with({.tier = Tier::automatic}), ElementsAre("python, jit"));
  EXPECT_THAT(lost_with({.languages = {"lua"}}), ElementsAre());
  EXPECT_THAT(lost_with({.precision = Precision::exact}), ElementsAre());
}

TEST(Baseline, WarnsOfAnotherMachine) {
  Report report = report_of({.particles = 1, .ns = 1});
  compare_with({"Z80", 4}, {}, report);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("lacks 1"), HasSubstr("Z80"), HasSubstr("--threads 4")));
}

TEST(Noise, IsLostTimeOrAWideSpread) {
  EXPECT_EQ(noise_in(report_of({.spread = 0.03, .waited = 0.01})), "");
  EXPECT_THAT(noise_in(report_of({.spread = 0.03, .waited = 0.4})), HasSubstr("the core for 40%"));
  EXPECT_THAT(noise_in(report_of({.spread = 0.3, .waited = 0.01})), HasSubstr("spread of 30%"));
}

}  // namespace
}  // namespace polymote::bench
