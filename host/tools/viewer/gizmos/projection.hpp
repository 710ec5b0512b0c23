// Between the world and the picture, for any camera that a view and a projection matrix describe.
#pragma once

#include <array>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <optional>

#include "tools/preview/camera_matrices.hpp"

namespace polymote::viewer {

/// In the picture, from its top left.
using Pixel = glm::dvec2;

struct Ray {
  /// Where it meets the plane, unless it is parallel to it.
  std::optional<Vector> on_plane(const Vector& point, const Vector& normal) const;
  /// How many times `along` from `point` that line comes nearest to it, unless they are nearly parallel.
  std::optional<double> nearest_on_line(const Vector& point, const Vector& along) const;

  Vector origin;
  Vector direction;  // of length 1
};

Vector normalised(const Vector& vector);

class Projection {
 public:
  Projection(const render::CameraMatrices& matrices, Pixel size);

  /// Nothing behind the camera.
  std::optional<Pixel> to_picture(const Vector& point) const;
  /// The part of a segment that is in front of the camera.
  std::optional<std::array<Pixel, 2>> to_picture(const Vector& from, const Vector& to) const;
  Ray ray_through(Pixel pixel) const;

  /// The length in the world that a pixel covers, at this point's depth.
  double pixel_length(const Vector& point) const;
  Vector right() const { return right_; }
  Vector forward() const { return forward_; }
  /// Nothing if the camera is orthographic.
  std::optional<Vector> eye() const { return eye_; }

 private:
  glm::dvec4 to_clip(const Vector& point) const;
  Pixel from_clip(const glm::dvec4& clip) const;

  glm::dvec3 origin_;
  glm::dmat4 to_clip_;
  glm::dmat4 from_clip_;
  Pixel size_;
  double focal_length_;  // in pixels
  Vector right_;
  Vector forward_;
  std::optional<Vector> eye_;
};

}  // namespace polymote::viewer
