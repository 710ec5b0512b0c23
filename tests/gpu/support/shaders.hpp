// Runs any kernel as a compute shader, on Mesa's software driver, whose arithmetic is IEEE's to the bit.
#pragma once

#include "support/differential.hpp"

namespace polymote::test {

/// A ShaderRunner. It makes a context of its own, which stays current.
std::vector<uint8_t> run_shader(const compiler::Kernel& kernel, std::span<std::vector<compiler::Bits>> columns,
                                std::span<const compiler::Bits> uniforms, size_t rows);

}  // namespace polymote::test
