// Reads an emitter's shape, and the forces and colliders that act on its particles.
#pragma once

#include "common/toml/table_reader.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

inline constexpr Limits place_limits{-1e9, 1e9};
inline constexpr Limits extent_limits{0, 1e9};
inline constexpr Limits length_limits{1e-6, 1e9};

/// The way that is up on the picture, unless the camera is turned.
inline Vector up_for(const EmitterDescription& emitter) { return {0, emitter.in_pixels ? -1.0 : 1.0, 0}; }

/// All throw Error. A direction has a length of 1.
Vector read_direction(TableReader& table, std::string_view key, const Vector& fallback);
void read_speed_direction(TableReader& table, EmitterDescription& emitter);
Shape read_shape(const Setting& setting, const std::vector<DataEntry>& data, const EmitterDescription& emitter);
void read_forces_and_colliders(TableReader& table, const std::vector<DataEntry>& data, EmitterDescription& emitter);

}  // namespace polymote
