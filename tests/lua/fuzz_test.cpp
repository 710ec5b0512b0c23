// Random programs must give the same float64 bits in the interpreter and on every back end.
#include "gpu/support/fuzz.hpp"

#include "lua/generator.hpp"
#include "lua/run_generator.hpp"
#include "support/fuzz_runs.hpp"

namespace polymote::test {
namespace {

TEST(Fuzz, KernelsMatchTheInterpreter) { expect_kernels_to_match("fuzz.lua", random_lua_program); }

TEST(Fuzz, CatchesAPlantedMiscompile) { expect_miscompiles_to_be_caught("fuzz.lua", random_lua_program); }

TEST(Fuzz, ShadersMatchTheInterpreter) { expect_shaders_to_match("fuzz.lua", random_lua_program); }

TEST(Fuzz, WholeRunsMatchTheInterpreter) { expect_runs_to_match(".lua", random_lua_run); }

TEST(Fuzz, CatchesWrongRuns) { expect_wrong_runs_to_be_caught(".lua", random_lua_run); }

}  // namespace
}  // namespace polymote::test
