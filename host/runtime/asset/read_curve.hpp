// Curves in an effect file: evenly spaced values, [0, 1, 0], or points, [{ at = 0.1, value = 1 }, ...].
#pragma once

#include <string_view>

#include "common/toml/table_reader.hpp"
#include "runtime/asset/curve.hpp"

namespace polymote {

/// Each has no points if the key is absent. Throws Error.
Curve read_number_curve(TableReader& table, std::string_view key, Limits limits);
Curve read_color_curve(TableReader& table, std::string_view key);

}  // namespace polymote
