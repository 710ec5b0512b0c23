// Finds where two playings of one effect or scene first differ.
#pragma once

#include <optional>
#include <string>

#include "tools/scene/scene.hpp"

namespace polymote::cli {

struct Difference {
  std::string place;  // "emitter 'water', particle 7, field vy"
  std::string one;    // the value in each playing
  std::string other;
  bool in_particle = false;
};

/// Objects first; then in each effect by emitter, id and field, and its events last. Values are compared bit for bit,
/// except that all NaNs are equal.
std::optional<Difference> first_difference(const Scene& one, const Scene& other);

}  // namespace polymote::cli
