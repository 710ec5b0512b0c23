// The checks of whole runs that every language makes, given its generator of scripts.
#pragma once

#include "support/fuzz.hpp"
#include "support/whole_runs.hpp"

namespace polymote::test {

/// Writes the scripts of a WholeRun.
using RunGenerator = std::array<std::string, 2> (*)(uint64_t seed);

/// Plays 90 programs, or POLYMOTE_FUZZ_PROGRAMS, from the seed 0 or POLYMOTE_FUZZ_FIRST. The tiers take them in turn.
/// Most must run to their end and most callbacks compile, with some rows replayed, or it would prove little.
inline void expect_runs_to_match(const std::string& extension, RunGenerator generate) {
  const size_t programs = programs_to_fuzz(90);
  const size_t first = from_environment("POLYMOTE_FUZZ_FIRST", 0);
  TierComparison comparison;
  const std::vector<Tier> tiers = tiers_to_compare();
  WholeRunResult sum;
  size_t finished = 0;
  size_t differed = 0;
  for (uint64_t seed = first; seed < first + programs; ++seed) {
    const auto scripts = generate(seed);
    const WholeRunResult result =
        comparison.compare({extension, scripts, {tiers[seed % tiers.size()]}, seed, seed % 7 == 0 ? 2U : 1U, ""});
    if (!result.difference.empty() && differed++ < 5) {
      ADD_FAILURE() << "seed " << seed << ": " << result.difference << "\n" << scripts[0] << "\n\n" << scripts[1];
    }
    if (!result.error.empty()) sum.error = result.error;
    finished += result.error.empty() ? 1 : 0;
    sum.particles += result.particles;
    sum.callbacks += result.callbacks;
    sum.compiled += result.compiled;
    sum.replayed += result.replayed;
  }
  std::cout << differed << " of " << programs << " programs differed; " << finished << " ran without an error, and "
            << sum.compiled << " of their " << sum.callbacks << " callbacks compiled; " << sum.particles
            << " particles compared, " << sum.replayed << " replays\n";
  EXPECT_GT(finished, programs * 3 / 4) << sum.error;
  EXPECT_GT(sum.compiled, sum.callbacks * 2 / 3);
  EXPECT_GT(sum.replayed, programs);
}

/// Kernels in float32 stand for a miscompile, which must show in most programs.
inline void expect_wrong_runs_to_be_caught(const std::string& extension, RunGenerator generate) {
  TierComparison comparison;
  size_t caught = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    caught += comparison.compare({extension, generate(seed), {Tier::vector}, seed, 1, "precision = \"fast\""})
                      .difference.empty()
                  ? 0
                  : 1;
  }
  EXPECT_GT(caught, 5U);
}

}  // namespace polymote::test
