// Random programs must give the same float64 bits in the interpreter and on every back end.
#include <gtest/gtest.h>

#include <iostream>

#include "angelscript/generator.hpp"
#include "support/differential.hpp"

namespace polymote::test {
namespace {

TEST(Fuzz, KernelsMatchTheInterpreter) {
  const size_t programs = fuzz_programs(400);
  size_t compiled = 0;
  size_t compared = 0;
  size_t bailed = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const std::string source = random_angelscript(seed);
    const DifferentialResult result = run_differential({"fuzz.as", source, seed});
    ASSERT_EQ(result.load_error, "") << "seed " << seed << "\n" << source;
    ASSERT_EQ(result.difference, "") << "seed " << seed << "\n" << source;
    compiled += result.refusal.empty() ? 1 : 0;
    compared += result.compared;
    bailed += result.bailed;
  }
  std::cout << programs << " programs, " << compiled << " compiled; " << compared << " rows compared, " << bailed
            << " bailed\n";
  EXPECT_GT(compiled, programs * 9 / 10);
  EXPECT_GT(compared, 2 * bailed);
}

TEST(Fuzz, CatchesAPlantedMiscompile) {
  const auto subtract_instead = [](kernel::Kernel& kernel) {
    for (kernel::Instruction& instruction : kernel.code) {
      if (instruction.op == kernel::Op::add && instruction.type == kernel::Type::f64) instruction.op = kernel::Op::sub;
    }
  };
  constexpr uint64_t programs = 40;
  uint64_t caught = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const Differential test{
        .file_name = "fuzz.as", .source = random_angelscript(seed), .seed = seed, .tamper = subtract_instead};
    caught += run_differential(test).difference.empty() ? 0 : 1;
  }
  EXPECT_GT(caught, programs / 2);
}

}  // namespace
}  // namespace polymote::test
