// What one frame of the preview shows.
#pragma once

#include <polymote/polymote.h>

#include <span>

#include "common/maths/pose.hpp"
#include "tools/scene/view.hpp"

namespace polymote::render {

/// What lies behind the particles: the view's stage, or nothing, with the picture's alpha in one of two forms.
enum class Backdrop : uint8_t { stage, straight, premultiplied };

/// A lit box that moves. Its pose is that of the centre of its base.
struct BoxInstance {
  Pose pose;
  Vector size{1, 1, 1};
  Rgb color{0.3, 0.3, 0.3};
};

struct FrameDesc {
  std::span<const pm_instance_id> instances;
  std::span<const BoxInstance> boxes;
  Camera camera;
  double time = 0;   // seconds since the first frame, for the camera's orbit
  double alpha = 1;  // how far through their last step the instances are shown
  Backdrop backdrop = Backdrop::stage;
  bool multisampled = false;  // the particles have hard edges
};

}  // namespace polymote::render
