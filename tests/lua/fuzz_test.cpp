// Random programs must give the same float64 bits in the interpreter and on every back end.
#include "gpu/support/fuzz.hpp"

#include "lua/generator.hpp"

namespace polymote::test {
namespace {

TEST(Fuzz, KernelsMatchTheInterpreter) { expect_kernels_to_match("fuzz.lua", random_lua_program); }

TEST(Fuzz, CatchesAPlantedMiscompile) { expect_miscompiles_to_be_caught("fuzz.lua", random_lua_program); }

TEST(Fuzz, ShadersMatchTheInterpreter) { expect_shaders_to_match("fuzz.lua", random_lua_program); }

}  // namespace
}  // namespace polymote::test
