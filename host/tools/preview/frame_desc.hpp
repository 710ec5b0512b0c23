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

/// The overdraw view gives a pixel the colour of the last band whose count it reaches.
struct OverdrawBand {
  int least;
  std::array<uint8_t, 3> color;  // sRGB
};

inline constexpr std::array<OverdrawBand, 9> overdraw_bands{{{0, {10, 11, 16}},
                                                             {1, {30, 48, 120}},
                                                             {2, {30, 108, 190}},
                                                             {4, {28, 170, 160}},
                                                             {8, {110, 200, 70}},
                                                             {16, {240, 214, 50}},
                                                             {32, {246, 138, 36}},
                                                             {64, {220, 44, 44}},
                                                             {128, {255, 235, 245}}}};

class DrawTimer;

struct FrameDesc {
  std::span<const pm_instance_id> instances;
  std::span<const BoxInstance> boxes;
  Camera camera;
  double time = 0;   // seconds since the first frame, for the camera's orbit
  double alpha = 1;  // how far through their last step the instances are shown
  Backdrop backdrop = Backdrop::stage;
  bool multisampled = false;   // the particles have hard edges
  bool overdraw = false;       // a heat map, in place of the picture
  DrawTimer* timer = nullptr;  // measures the particles, unless it is null
};

}  // namespace polymote::render
