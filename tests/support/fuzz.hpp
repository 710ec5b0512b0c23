// The checks that every language's differential fuzzer makes, given its generator of programs.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "support/differential.hpp"

namespace polymote::test {

using Generator = std::string (*)(uint64_t seed);

inline size_t from_environment(const char* variable, size_t usual) {
  const char* const wanted = std::getenv(variable);
  return wanted != nullptr ? std::stoul(wanted) : usual;
}

inline size_t programs_to_fuzz(size_t usual) { return from_environment("POLYMOTE_FUZZ_PROGRAMS", usual); }

/// Runs 400 programs, or POLYMOTE_FUZZ_PROGRAMS. Most must compile and most rows commit, or it would prove little.
inline void expect_kernels_to_match(const std::string& file_name, Generator generate) {
  const size_t programs = programs_to_fuzz(400);
  size_t compiled = 0;
  size_t compared = 0;
  size_t bailed = 0;
  size_t sent = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const std::string source = generate(seed);
    const DifferentialResult result = run_differential({file_name, source, seed});
    ASSERT_EQ(result.load_error + result.difference, "") << "seed " << seed << "\n" << source;
    compiled += result.refusal.empty() ? 1 : 0;
    compared += result.compared;
    bailed += result.bailed;
    sent += result.sent;
  }
  std::cout << compiled << " of " << programs << " programs compiled; " << compared << " rows compared, " << bailed
            << " handed back; " << sent << " requests and events compared\n";
  EXPECT_GT(compiled, programs * 9 / 10);
  EXPECT_GT(compared, bailed * 9);
  EXPECT_GT(sent, programs);
}

/// How many of 40 programs show a difference when their kernels have `wrong` in place of `right`.
inline size_t planted_miscompiles_caught(const std::string& file_name, Generator generate, compiler::Op right,
                                         compiler::Op wrong) {
  const auto tamper = [&](compiler::Kernel& kernel) {
    for (compiler::Instruction& instruction : kernel.code) {
      if (instruction.op == right && instruction.type != compiler::Type::i64) instruction.op = wrong;
    }
  };
  size_t caught = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    caught += run_differential({file_name, generate(seed), seed, 48, tamper}).difference.empty() ? 0 : 1;
  }
  return caught;
}

/// A gross fault must show in most programs, and one that needs two equal numbers in some.
inline void expect_miscompiles_to_be_caught(const std::string& file_name, Generator generate) {
  EXPECT_GT(planted_miscompiles_caught(file_name, generate, compiler::Op::add, compiler::Op::sub), 20U);
  EXPECT_GT(planted_miscompiles_caught(file_name, generate, compiler::Op::less, compiler::Op::less_equal), 0U);
}

}  // namespace polymote::test
