// Finds an `update` that moves particles by their velocity, which the host then does again.
#pragma once

#include "runtime/compiler/specialise.hpp"
#include "runtime/script/script.hpp"

namespace polymote {

/// `specialised` is the script's `update`, or null if its plugin could not describe it.
void warn_of_double_move(Script& script, const compiler::SpecialisedFunction* specialised);

}  // namespace polymote
