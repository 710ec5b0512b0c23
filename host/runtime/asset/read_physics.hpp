// Reads an emitter's shape, and the forces and colliders that act on its particles.
#pragma once

#include "common/toml/table_reader.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

/// Both throw Error.
Shape read_shape(const Setting& setting);
void read_forces_and_colliders(TableReader& table, EmitterDescription& emitter);

}  // namespace polymote
