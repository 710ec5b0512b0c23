// From a kernel to AVX2 instructions on virtual registers.
#pragma once

#include "runtime/codegen/jit/x64/machine.hpp"

namespace polymote::codegen::x64 {

/// The work for a group of 8 or 16 rows.
Routine lower(const compiler::Kernel& kernel, size_t group_rows, Pool& pool);

}  // namespace polymote::codegen::x64
