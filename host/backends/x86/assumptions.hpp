// The usual case of a kernel: no row raises a flag, and every row is stored.
#pragma once

#include <optional>
#include <vector>

#include "kernel/ir.hpp"

namespace polymote::backends::x86 {

/// Code that relies on these needs no blends and little mask logic. It checks them before it stores anything.
struct Assumptions {
  /// By instruction: what a mask holds in every lane.
  std::vector<std::optional<bool>> known;
  /// By instruction: the masks to check. The rest of what is known follows from these.
  std::vector<bool> checked;
};

/// Nothing if the usual case cannot happen, or if finding out late that it has not would waste too much.
std::optional<Assumptions> usual_case(const kernel::Kernel& kernel);

}  // namespace polymote::backends::x86
