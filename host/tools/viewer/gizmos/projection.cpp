#include "tools/viewer/gizmos/projection.hpp"

#include <cmath>

namespace polymote::viewer {
namespace {

Vector to_vector(const glm::dvec3& value) { return {value.x, value.y, value.z}; }

/// Above 0 beyond the near plane.
double past_near_plane(const glm::dvec4& clip) { return clip.z + clip.w; }

}  // namespace

Vector normalised(const Vector& vector) {
  const double length = length_of(vector);
  return length > 0 ? vector * (1 / length) : vector;
}

std::optional<Vector> Ray::on_plane(const Vector& point, const Vector& normal) const {
  const double slope = dot(direction, normal);
  if (std::abs(slope) < 1e-9) return std::nullopt;
  return origin + direction * (dot(point - origin, normal) / slope);
}

std::optional<double> Ray::nearest_on_line(const Vector& point, const Vector& along) const {
  const Vector across = along - direction * dot(along, direction);
  if (dot(across, across) < 1e-4 * dot(along, along)) return std::nullopt;
  return dot(origin - point, across) / dot(across, across);
}

Projection::Projection(const render::CameraMatrices& matrices, Pixel size)
    : origin_(matrices.origin),
      to_clip_(glm::dmat4(matrices.projection) * glm::dmat4(matrices.view)),
      from_clip_(glm::inverse(to_clip_)),
      size_(size),
      focal_length_(std::abs(matrices.projection[1][1]) * size.y / 2) {
  const glm::dmat4 camera = glm::inverse(glm::dmat4(matrices.view));
  right_ = to_vector(camera[0]);
  forward_ = to_vector(-camera[2]);
  if (matrices.projection[3][3] == 0) eye_ = to_vector(glm::dvec3(camera[3]) + origin_);
}

glm::dvec4 Projection::to_clip(const Vector& point) const {
  return to_clip_ * glm::dvec4(to_dvec3(point) - origin_, 1);
}

Pixel Projection::from_clip(const glm::dvec4& clip) const {
  return (Pixel(clip.x, -clip.y) / clip.w + 1.0) * size_ / 2.0;
}

std::optional<Pixel> Projection::to_picture(const Vector& point) const {
  const glm::dvec4 clip = to_clip(point);
  return past_near_plane(clip) > 0 ? std::optional(from_clip(clip)) : std::nullopt;
}

std::optional<std::array<Pixel, 2>> Projection::to_picture(const Vector& from, const Vector& to) const {
  const glm::dvec4 first = to_clip(from);
  const glm::dvec4 last = to_clip(to);
  const double before = past_near_plane(first);
  const double after = past_near_plane(last);
  if (!(before > 0) && !(after > 0)) return std::nullopt;
  const auto visible = [&](const glm::dvec4& end) {
    return from_clip(past_near_plane(end) > 0 ? end : glm::mix(first, last, before / (before - after)));
  };
  return std::array{visible(first), visible(last)};
}

Ray Projection::ray_through(Pixel pixel) const {
  const Pixel device = 2.0 * pixel / size_ - 1.0;
  const glm::dvec4 inside = from_clip_ * glm::dvec4(device.x, -device.y, 0, 1);
  const Vector point = to_vector(glm::dvec3(inside) / inside.w + origin_);
  return {point, eye_ ? normalised(point - *eye_) : forward_};
}

double Projection::pixel_length(const Vector& point) const { return std::abs(to_clip(point).w) / focal_length_; }

}  // namespace polymote::viewer
