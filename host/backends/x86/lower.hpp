// From a kernel to AVX2 instructions on virtual registers.
#pragma once

#include "backends/x86/machine.hpp"

namespace polymote::backends::x86 {

/// The work for a group of 8 or 16 rows.
Routine lower(const kernel::Kernel& kernel, size_t group_rows, Pool& pool);

}  // namespace polymote::backends::x86
