// Gives the raw bits of bytecode's constants the types that they are used as.
#pragma once

#include <span>
#include <vector>

#include "front_end/writer.hpp"

namespace polymote::angelscript {

/// The graph's constants, with each of `raw` made a float or a boolean if all its uses convert it to one.
///
/// The graph means the same either way. But the 0 of `double sum = 0` would otherwise stay an integer until it is
/// used, and the host would have to carry two kinds of value round the loop that follows.
std::vector<pm_term> with_typed_constants(const pm_graph& graph, std::span<const Operand> raw);

}  // namespace polymote::angelscript
