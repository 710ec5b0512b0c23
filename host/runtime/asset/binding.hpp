// The numbers of an emitter that follow params, as `rate = "$amount"` does.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace polymote {

inline constexpr size_t max_bindings = 128;

/// The keys that can follow a param.
enum class BoundKey : uint8_t {
  rate,
  per_metre,
  burst_count,
  child_rate,
  child_per_metre,
  neighbour_radius,
  position,
  velocity,
  velocity_spread,
  speed,
  direction,
  cone,
  lifetime,
  size,
  angle,
  spin,
  rotation,
  tumble,
  color,
  attribute,
  inherit_velocity,
  gravity,
  wind,
  drag,
  shape_radius,
  shape_width,
  shape_size,
  shape_from,
  shape_to,
  attractor_strength,
  attractor_position,
  attractor_radius,
  collision_radius,
};

/// One number that follows a param.
struct Binding {
  double value(std::span<const double> params) const { return std::clamp(params[param], min, max); }

  BoundKey key = BoundKey::rate;
  /// Which of the key's numbers: an axis, a channel or an end of a range. In a list, they count on from item to item.
  uint32_t index = 0;
  uint32_t param = 0;
  double min = 0;  // what the key allows
  double max = 0;
};

struct Bindings {
  /// Null if that number is a constant.
  const Binding* find(BoundKey key, size_t index = 0) const {
    const auto found =
        std::ranges::find_if(all, [&](const Binding& one) { return one.key == key && one.index == index; });
    return found != all.end() ? &*found : nullptr;
  }
  /// Whether any of the key's numbers follows a param.
  bool has(BoundKey key) const { return std::ranges::count(all, key, &Binding::key) > 0; }
  /// A number's value in an instance with these params. `own` is its value in the description.
  double value(std::span<const double> params, BoundKey key, double own, size_t index = 0) const {
    const Binding* const binding = find(key, index);
    return binding != nullptr ? binding->value(params) : own;
  }

  std::vector<Binding> all;
};

}  // namespace polymote
