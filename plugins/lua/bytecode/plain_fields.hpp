// Finds the fields that a callback can use as plain table entries, because no check on them could ever fire.
#pragma once

#include <polymote/plugin_abi.h>

#include <vector>

#include "bytecode/bytecode.hpp"

namespace polymote::lua {

struct PlainField {
  size_t field;
  bool assigned;
};

/// The float fields of the record in `parameter` that the function uses, and only ever assigns floats. There are none
/// if it does anything with the record but use its fields by name. It holds only where no operator is overloaded.
std::vector<PlainField> find_plain_fields(const Prototype& function, const pm_callback& callback, int parameter,
                                          const pm_record& record);

}  // namespace polymote::lua
