// Random programs must give the same float64 bits in the interpreter and on every back end.
#include "gpu/support/fuzz.hpp"

#include "angelscript/generator.hpp"
#include "angelscript/run_generator.hpp"
#include "support/fuzz_runs.hpp"

namespace polymote::test {
namespace {

TEST(Fuzz, KernelsMatchTheInterpreter) { expect_kernels_to_match("fuzz.as", random_angelscript); }

TEST(Fuzz, CatchesAPlantedMiscompile) { expect_miscompiles_to_be_caught("fuzz.as", random_angelscript); }

TEST(Fuzz, ShadersMatchTheInterpreter) { expect_shaders_to_match("fuzz.as", random_angelscript); }

TEST(Fuzz, WholeRunsMatchTheInterpreter) { expect_runs_to_match(".as", random_angelscript_run); }

TEST(Fuzz, CatchesWrongRuns) { expect_wrong_runs_to_be_caught(".as", random_angelscript_run); }

}  // namespace
}  // namespace polymote::test
