// The size of a picture or a texture, in pixels.
#pragma once

#include <cstddef>

namespace polymote {

struct Size {
  int width = 0;
  int height = 0;

  size_t area() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  bool operator==(const Size&) const = default;
};

}  // namespace polymote
