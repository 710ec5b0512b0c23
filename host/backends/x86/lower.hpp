// From a kernel to AVX2 instructions on virtual registers.
#pragma once

#include "backends/x86/assumptions.hpp"
#include "backends/x86/machine.hpp"

namespace polymote::backends::x86 {

/// The work for a group of 8 or 16 rows. With assumptions, it begins its results with guards that check them.
Routine lower(const kernel::Kernel& kernel, size_t group_rows, Pool& pool, const Assumptions* assumptions);

}  // namespace polymote::backends::x86
