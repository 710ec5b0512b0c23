// Random programs must give the same float64 bits in the interpreter and on every back end.
#include <gtest/gtest.h>

#include <iostream>

#include "lua/generator.hpp"
#include "support/differential.hpp"

namespace polymote::test {
namespace {

TEST(Fuzz, KernelsMatchTheInterpreter) {
  const size_t programs = fuzz_programs(400);
  size_t compiled = 0;
  size_t compared = 0;
  size_t bailed = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const std::string source = random_lua_program(seed);
    const DifferentialResult result = run_differential({"fuzz.lua", source, seed});
    ASSERT_EQ(result.load_error + result.difference, "") << "seed " << seed << "\n" << source;
    compiled += result.refusal.empty() ? 1 : 0;
    compared += result.compared;
    bailed += result.bailed;
  }
  std::cout << compiled << " of " << programs << " programs compiled; " << compared << " rows compared, " << bailed
            << " handed back\n";
  EXPECT_GT(compiled, programs * 9 / 10);
  EXPECT_GT(compared, bailed * 9);
}

TEST(Fuzz, CatchesAPlantedMiscompile) {
  const auto subtract_for_add = [](kernel::Kernel& kernel) {
    for (kernel::Instruction& instruction : kernel.code) {
      if (instruction.op == kernel::Op::add && instruction.type == kernel::Type::f64) instruction.op = kernel::Op::sub;
    }
  };
  constexpr size_t programs = 20;
  size_t caught = 0;
  for (uint64_t seed = 0; seed < programs; ++seed) {
    const Differential test{"fuzz.lua", random_lua_program(seed), seed, 48, subtract_for_add};
    caught += run_differential(test).difference.empty() ? 0 : 1;
  }
  EXPECT_GT(caught, programs / 2);
}

}  // namespace
}  // namespace polymote::test
