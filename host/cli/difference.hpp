// Finds where two instances of one effect first differ.
#pragma once

#include <optional>
#include <string>

#include "particles/effect.hpp"

namespace polymote::cli {

struct Difference {
  std::string place;  // "emitter 'water', particle 7, field vy"
  std::string one;    // the value in each instance
  std::string other;
};

/// By emitter, then id, then field. Values are compared bit for bit, except that all NaNs are equal.
std::optional<Difference> first_difference(const Instance& one, const Instance& other);

}  // namespace polymote::cli
