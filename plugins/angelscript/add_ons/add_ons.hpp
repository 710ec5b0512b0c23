// Registers the array and string add-ons, with safe versions of the functions that can crash or cannot be interrupted.
#pragma once

#include <angelscript/scriptarray.h>

#include <string_view>

#include "vm/runtime.hpp"

namespace polymote::angelscript {

void register_arrays(asIScriptEngine& engine);
/// Register arrays first.
void register_split_and_join(asIScriptEngine& engine);

/// The add-on's formatFloat overruns its buffer, and cannot be left out. So scripts are respelt to use this name.
inline constexpr std::string_view format_float_name = "formatFloat_";
void register_format_float(asIScriptEngine& engine);

/// Gives the add-on's order. But the add-on takes quadratic time for numbers, compares only half of an int64, and runs
/// out of bounds if an opCmp contradicts itself or two handles are null.
void sort_array(CScriptArray& array, asUINT start, asUINT count, bool ascending);
/// Gives the add-on's order, by selection sort. The add-on crashes if `less` shortens the array.
void sort_array_by(CScriptArray& array, asIScriptFunction* less, asUINT start, asUINT count);

}  // namespace polymote::angelscript
