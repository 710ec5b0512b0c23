// The emitters that one emitter's script can ask for births, and what their children inherit from it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "effect/description.hpp"

namespace polymote {

/// A field that a child copies, as a float column of the parent's and one of its own.
struct Heirloom {
  uint8_t from = 0;
  uint8_t to = 0;

  bool operator==(const Heirloom&) const = default;
};

class Routes {
 public:
  Routes(const EffectDescription& effect, const EmitterDescription& sender);

  std::optional<size_t> find(std::string_view name) const;
  /// Why `find` gave nothing.
  std::string complaint(std::string_view name) const;

  /// An attribute that the sender lacks is not among them.
  std::span<const Heirloom> heirlooms(size_t target) const { return heirlooms_[target]; }

  bool operator==(const Routes&) const = default;

 private:
  std::vector<std::string_view> names_;
  std::vector<std::vector<Heirloom>> heirlooms_;
};

}  // namespace polymote
