// Turns an emitter's columns into the records that sprite.vert reads.
#pragma once

#include <array>
#include <cstdint>

#include "gl/layer.hpp"
#include "gl/viewpoint.hpp"

namespace polymote::render {

/// A particle at the moment shown, in the world's frame.
struct alignas(16) SpriteRecord {
  std::array<float, 4> place;  // x, y, z and size, which is 0 before its birth
  std::array<float, 4> color;
  std::array<float, 4> life;  // aspect, frame, age and progress
  /// By its alignment: the angle, or the velocity, or the angle and its emitter's rotation as four 16-bit fractions.
  std::array<uint32_t, 3> turn;
  uint32_t tag;  // its look's slot in the low byte, and the low bits of its id above that
};

/// How many times over an emitter may cover the picture. Thousands of sprites that each fill it would keep a software
/// rasteriser busy for minutes, and make a GPU's watchdog reset it.
inline constexpr int max_overdraw = 256;

/// Records are written this many at a time, so each output needs as much room past its end.
inline constexpr size_t record_padding = 4;

/// Writes the first `rows` particles, or fewer if they pass `max_overdraw`, and returns how many. If the look is
/// sorted, each also gets a key, which rises from back to front or from old to young.
size_t write_records(const Layer& layer, size_t rows, uint32_t slot, const Viewpoint& viewpoint, SpriteRecord* records,
                     uint32_t* keys);

}  // namespace polymote::render
