// The kinds of param. A vector or a colour is stored as numbers in a row, each of which is a param in its own right.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace polymote {

enum class ParamKind : uint8_t { number, vector, color };

/// "number", "vector" or "colour".
constexpr std::string_view name_of(ParamKind kind) {
  return kind == ParamKind::number ? "number" : kind == ParamKind::vector ? "vector" : "colour";
}

/// A param that is a vector or a colour.
struct TypedParam {
  /// The letters that end its components' names.
  std::string_view suffixes() const { return kind == ParamKind::vector ? "xyz" : "rgba"; }
  size_t size() const { return suffixes().size(); }
  /// Such as "team_r".
  std::string component(size_t index) const { return name + '_' + suffixes()[index]; }
  bool holds(size_t param) const { return param >= first && param < first + size(); }

  std::string name;
  ParamKind kind = ParamKind::vector;
  size_t first = 0;   // the index of its first component among the effect's params
  bool srgb = false;  // it is a colour that holds sRGB values
};

}  // namespace polymote
