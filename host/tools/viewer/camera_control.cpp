#include "tools/viewer/camera_control.hpp"

#include <algorithm>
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
  camera_.yaw -= turn_per_height * x;
  camera_.pitch = std::clamp(camera_.pitch + turn_per_height * y, -max_pitch, max_pitch);
}

void CameraControl::pan(double x, double y) {
  const double height = 2 * camera_.distance * std::tan(camera_.fov / 2);
  const double lean = std::sin(camera_.pitch);
  const Vector right{std::cos(camera_.yaw), 0, -std::sin(camera_.yaw)};
  const Vector up{lean * right[2], std::cos(camera_.pitch), -lean * right[0]};
  for (size_t axis = 0; axis < right.size(); ++axis) {
    double& target = camera_.target.at(axis);
    target = std::clamp(target + height * (y * up.at(axis) - x * right.at(axis)), -max_stage_extent, max_stage_extent);
  }
}

void CameraControl::zoom(double notches) {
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
