// An array's sort, sortAsc and sortDesc.
#pragma once

#include <angelscript/scriptarray.h>

#include "runtime.hpp"

namespace polymote::angelscript {

/// Gives the add-on's order. But the add-on takes quadratic time for numbers, compares only half of an int64, and runs
/// out of bounds if an opCmp contradicts itself or two handles are null.
void sort_array(CScriptArray& array, asUINT start, asUINT count, bool ascending);

/// Gives the add-on's order, by selection. The add-on crashes if `less` shortens the array.
void sort_array_by(CScriptArray& array, asIScriptFunction* less, asUINT start, asUINT count);

}  // namespace polymote::angelscript
