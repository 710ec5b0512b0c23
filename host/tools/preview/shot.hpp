// What one frame shows.
#pragma once

#include <span>

#include "runtime/sim/effect.hpp"
#include "tools/scene/view.hpp"

namespace polymote::render {

/// What lies behind the particles: the view's stage, or nothing, with the picture's alpha in one of two forms.
enum class Backdrop : uint8_t { stage, straight, premultiplied };

/// A lit box that moves. Its pose is that of the centre of its base.
struct Block {
  Pose pose;
  Vector size{1, 1, 1};
  Rgb color{0.3, 0.3, 0.3};
};

struct Shot {
  std::span<const Instance* const> instances;
  std::span<const Block> blocks;
  Camera camera;
  double time = 0;   // seconds since the first frame, for the camera's orbit and for shaders
  double share = 1;  // how far through their last step the instances are shown; see InstanceOptions::interpolate
  Backdrop backdrop = Backdrop::stage;
};

}  // namespace polymote::render
