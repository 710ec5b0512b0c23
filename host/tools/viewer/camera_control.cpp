#include "tools/viewer/camera_control.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace polymote::viewer {
namespace {

constexpr double turn_per_height = std::numbers::pi;
constexpr double zoom_per_notch = 0.9;

}  // namespace

void CameraControl::set_home(const Camera& home) {
  if (home != home_) camera_ = home_ = home;
}

void CameraControl::rotate(double x, double y) {
  if (camera_.pixels) return pan(x, y);
  camera_.yaw -= turn_per_height * x;
  camera_.pitch = std::clamp(camera_.pitch + turn_per_height * y, -max_pitch, max_pitch);
}

void CameraControl::pan(double x, double y) {
  const double height = camera_.pixels ? picture_height_ / camera_.pixels->zoom_for(picture_height_)
                                       : 2 * camera_.distance * std::tan(camera_.fov / 2);
  const double lean = std::sin(camera_.pitch);
  const Vector right{std::cos(camera_.yaw), 0, -std::sin(camera_.yaw)};
  const Vector up{lean * right[2], camera_.pixels ? -1 : std::cos(camera_.pitch), -lean * right[0]};
  for (size_t axis = 0; axis < right.size(); ++axis) {
    double& target = camera_.target.at(axis);
    target = std::clamp(target + height * (y * up.at(axis) - x * right.at(axis)), -max_stage_extent, max_stage_extent);
  }
}

// Each notch goes to the next whole multiple, or the next power of a half.
void CameraControl::zoom_pixels(PixelCamera& pixels, double notches) {
  constexpr std::array zooms{min_zoom, 1. / 32, 1. / 16, 1. / 8, 1. / 4, 1. / 2, 1.,  2.,      3.,
                             4.,       6.,      8.,      12.,    16.,    24.,    32., max_zoom};
  double whole = 0;
  notches_ = std::modf(notches_ + notches, &whole);
  if (whole == 0) return;
  const double now = pixels.zoom_for(picture_height_);
  const auto* const from = whole > 0 ? std::ranges::upper_bound(zooms, now) : std::ranges::lower_bound(zooms, now);
  const double next = static_cast<double>(from - zooms.begin()) + (whole > 0 ? whole - 1 : whole);
  pixels = {zooms.at(static_cast<size_t>(std::clamp<double>(next, 0, zooms.size() - 1)))};
}

void CameraControl::zoom(double notches) {
  if (camera_.pixels) return zoom_pixels(*camera_.pixels, notches);
  camera_.distance =
      std::clamp(camera_.distance * std::pow(zoom_per_notch, notches), min_stage_extent, max_stage_extent);
}

void CameraControl::orbit(double seconds) {
  if (orbiting) camera_.yaw += home_.orbit * seconds;
}

Camera CameraControl::camera() const {
  Camera still = camera_;
  still.orbit = 0;
  return still;
}

}  // namespace polymote::viewer
