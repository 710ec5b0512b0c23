// Random programs give the same float64 bits in the interpreter and on every back end.
#include <gtest/gtest.h>

#include <cstdio>

#include "python/program_generator.hpp"
#include "support/differential.hpp"

namespace polymote::test {
namespace {

Differential program(uint64_t seed) { return {"fuzz.py", random_python_program(seed), seed}; }

TEST(Fuzz, KernelsAgreeWithTheInterpreter) {
  const size_t programs = fuzz_programs(400);
  size_t compiled = 0;
  size_t compared = 0;
  size_t bailed = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const Differential test = program(seed);
    const DifferentialResult result = run_differential(test);
    ASSERT_EQ(result.load_error, "") << "seed " << seed << "\n" << test.source;
    EXPECT_EQ(result.difference, "") << "seed " << seed << "\n" << test.source;
    compiled += result.refusal.empty() ? 1 : 0;
    compared += result.compared;
    bailed += result.bailed;
  }
  std::printf("%zu programs, %zu compiled; %zu rows compared, %zu bailed\n", programs, compiled, compared, bailed);
  EXPECT_GT(compiled, programs * 9 / 10);
  EXPECT_GT(compared, 2 * bailed);
}

TEST(Fuzz, CatchesAPlantedMiscompile) {
  size_t caught = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Differential test = program(seed);
    test.tamper = [](kernel::Kernel& kernel) {
      for (kernel::Instruction& instruction : kernel.code) {
        if (instruction.op == kernel::Op::less) instruction.op = kernel::Op::less_equal;
      }
    };
    caught += run_differential(test).difference.empty() ? 0 : 1;
  }
  EXPECT_GT(caught, 0U);
}

}  // namespace
}  // namespace polymote::test
