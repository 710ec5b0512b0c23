// The gpu tier's part of each language's differential fuzzer.
#pragma once

#include "gpu/support/shaders.hpp"
#include "support/fuzz.hpp"

namespace polymote::test {

/// Runs 30 programs, or POLYMOTE_FUZZ_PROGRAMS. Those that print or write a global are refused, and prove nothing.
inline void expect_shaders_to_match(const std::string& file_name, Generator generate) {
  const size_t programs = programs_to_fuzz(30);
  size_t compiled = 0;
  size_t compared = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const std::string source = generate(seed);
    const DifferentialResult result =
        run_differential({.file_name = file_name, .source = source, .seed = seed, .run_shader = run_shader});
    ASSERT_EQ(result.load_error + result.difference, "") << "seed " << seed << "\n" << source;
    compiled += result.refusal.empty() ? 1 : 0;
    compared += result.compared;
  }
  std::cout << compiled << " of " << programs << " programs ran on the GPU; " << compared << " rows compared\n";
  EXPECT_GT(compiled, programs / 2);
  EXPECT_GT(compared, compiled * 30);
}

}  // namespace polymote::test
