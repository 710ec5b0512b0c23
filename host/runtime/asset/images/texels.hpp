// A texture in memory.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/camera/size.hpp"

namespace polymote::images {

/// What a picture is made into.
struct TexelForm {
  enum class Values : uint8_t {
    light,    // decoded from sRGB
    stored,   // as the file has them
    normals,  // a normal map; see normal_map.hpp
  };

  Values values = Values::light;
  bool times_alpha = true;  // a file's colours are multiplied by its alpha, as a built-in texture's are already
};

/// As a rule linear and premultiplied, so that filtering leaves no fringe. Sixteen bits a channel, since eight would
/// band.
struct Texels {
  Size size;
  std::vector<std::array<uint16_t, 4>> values;  // from the top row down

  /// Each is from 0 to 1.
  static std::array<uint16_t, 4> value_of(float red, float green, float blue, float alpha) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): nothing is negative, and lround is a call for each channel.
    const auto level = [](float value) { return static_cast<uint16_t>(value * 65535 + 0.5F); };
    return {level(red), level(green), level(blue), level(alpha)};
  }

  void add(float red, float green, float blue, float alpha) { values.push_back(value_of(red, green, blue, alpha)); }
};

}  // namespace polymote::images
