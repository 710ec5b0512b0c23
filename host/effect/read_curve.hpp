// Curves in an effect file: evenly spaced values, [0, 1, 0], or points, [{ at = 0.1, value = 1 }, ...].
#pragma once

#include <string_view>

#include "effect/curve.hpp"
#include "effect/table_reader.hpp"

namespace polymote {

/// Each has no points if the key is absent. Throws Error.
Curve read_number_curve(TableReader& table, std::string_view key, Bounds bounds);
Curve read_color_curve(TableReader& table, std::string_view key);

}  // namespace polymote
