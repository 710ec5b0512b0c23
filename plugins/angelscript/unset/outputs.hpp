// Finds the functions that may leave an `&out` number unset.
#pragma once

#include <set>
#include <span>
#include <string>

#include "runtime.hpp"

namespace polymote::angelscript {

using Names = std::set<std::string, std::less<>>;

inline bool is_number_output(Parameter parameter) {
  return parameter.reference == asTM_OUTREF && is_primitive(parameter.type);
}

/// The names of those that can return without setting one, or can read it first. `catches` says whether the script has
/// a `try`, whose paths the bytecode does not show.
Names functions_with_unset_outputs(std::span<asIScriptFunction* const> functions, bool catches);

}  // namespace polymote::angelscript
