// The ribbon that an emitter's `trail` key puts behind each particle.
#pragma once

#include <optional>

#include "common/diagnostic.hpp"
#include "runtime/asset/curve.hpp"
#include "runtime/asset/texture_source.hpp"

namespace polymote {

class TableReader;

struct TrailLook {
  Location where;
  double length = 0.5;  // seconds
  double width = 1;     // at the head, as a multiple of the particle's size
  double taper = 1;     // the share of that width, and of the opacity, that is gone at the tail
  double fade = 1;
  Curve color;  // from the head to the tail; it multiplies the particle's
  TextureSource texture = BuiltInTexture::dot;
  Location texture_where;
};

/// Reads `trail` from an emitter's table. Throws Error.
std::optional<TrailLook> read_trail(FileSystem& files, TableReader& emitter);

}  // namespace polymote
