// Random programs must give the same float64 bits in the interpreter and on every back end.
#include "gpu/support/fuzz.hpp"

#include "python/program_generator.hpp"
#include "python/run_generator.hpp"
#include "support/fuzz_runs.hpp"

namespace polymote::test {
namespace {

TEST(Fuzz, KernelsMatchTheInterpreter) { expect_kernels_to_match("fuzz.py", random_python_program); }

TEST(Fuzz, CatchesAPlantedMiscompile) { expect_miscompiles_to_be_caught("fuzz.py", random_python_program); }

TEST(Fuzz, ShadersMatchTheInterpreter) { expect_shaders_to_match("fuzz.py", random_python_program); }

TEST(Fuzz, WholeRunsMatchTheInterpreter) { expect_runs_to_match(".py", random_python_run); }

TEST(Fuzz, CatchesWrongRuns) { expect_wrong_runs_to_be_caught(".py", random_python_run); }

}  // namespace
}  // namespace polymote::test
