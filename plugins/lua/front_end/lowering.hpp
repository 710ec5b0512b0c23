// Turns a Lua function's bytecode into a graph for the host's compiler.
#pragma once

#include <polymote/ext/draft/compile.hpp>

#include "bytecode/bytecode.hpp"
#include "front_end/models.hpp"

namespace polymote::lua {

/// The term for a Lua string, which ends with a NUL that `text` leaves out.
pm_term string_term(std::string_view text);

/// A closure's captures are an object that holds a cell under each upvalue's index. A cell is an object that holds
/// the variable's value under the variable's name.
///
/// `graph` must be new, with the function's parameter count.
void lower(const Prototype& function, const Models& models, GraphWriter& graph);

}  // namespace polymote::lua
