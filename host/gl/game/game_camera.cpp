#include "gl/game/game_camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "runtime/api/api_guard.hpp"

namespace polymote::draw {
namespace {

using render::Viewpoint;

[[noreturn]] void refuse(std::string why) { throw api::ApiError{PM_ERROR_BAD_ARGUMENT, std::move(why)}; }

glm::dmat4 matrix_of(const float* values, const char* name) {
  if (values == nullptr) refuse(fmt::format("the {} matrix is a null pointer", name));
  if (!std::all_of(values, values + 16, [](float value) { return std::isfinite(value); })) {
    refuse(fmt::format("the {} matrix holds a number that is not finite", name));
  }
  const glm::dmat4 matrix(glm::make_mat4(values));
  if (glm::determinant(matrix) == 0) refuse(fmt::format("the {} matrix has no inverse, so it is not a camera's", name));
  return matrix;
}

/// A view that came from inverting a matrix may have a bottom row that is slightly off.
glm::dmat4 affine(const glm::dmat4& view) {
  const glm::dvec4 bottom(0, 0, 0, 1);
  if (glm::distance(glm::row(view, 3), bottom) > 1e-3) {
    refuse(
        "the view matrix's bottom row is not (0, 0, 0, 1); give the view before the projection, and each column by "
        "column");
  }
  return glm::row(view, 3, bottom);
}

/// The rows of the matrix from the world to clip space, scaled so that w is metres in front of the eye, or else 1.
struct Rows {
  explicit Rows(const glm::dmat4& to_clip) : orthographic(glm::dvec3(glm::row(to_clip, 3)) == glm::dvec3(0)) {
    matrix = to_clip / (orthographic ? to_clip[3][3] : glm::length(glm::dvec3(glm::row(to_clip, 3))));
    x = glm::row(matrix, 0);
    y = glm::row(matrix, 1);
    z = glm::row(matrix, 2);
    w = glm::row(matrix, 3);
  }

  bool orthographic;
  glm::dmat4 matrix;
  glm::dvec4 x, y, z, w;
};

/// The point that lies on three planes.
glm::dvec3 meeting_of(const glm::dvec4& a, const glm::dvec4& b, const glm::dvec4& c) {
  return -glm::dvec3(a.w, b.w, c.w) * glm::inverse(glm::dmat3(a, b, c));
}

/// From normalised device z to the depth buffer's values.
struct DepthMap {
  explicit DepthMap(const Destination& destination)
      : slope((destination.depth_range.y - destination.depth_range.x) / (1 - destination.least_z)),
        offset(destination.depth_range.y - slope),
        away(destination.reversed_depth ? -1 : 1),
        near_z(slope * away > 0 ? destination.least_z : 1) {
    if (slope == 0) refuse("glDepthRange's two values are the same, so near cannot be told from far");
  }

  double slope;
  double offset;
  double away;  // the sign of a depth's change with distance
  double near_z;
};

// Nothing in the matrix says which way such a camera looks, so it is the way in which depths get farther.
void set_orthographic(Viewpoint& viewpoint, const Rows& rows, const glm::dmat4& view, const DepthMap& depths) {
  const glm::dvec3 axis = glm::normalize(glm::cross(glm::dvec3(rows.x), glm::dvec3(rows.y)));
  const double depth_a_metre = depths.slope * glm::dot(axis, glm::dvec3(rows.z));
  const double sense = depth_a_metre * depths.away > 0 ? 1 : -1;
  viewpoint.forward = sense * axis;
  viewpoint.eye = meeting_of(rows.x, rows.y, glm::dvec4(axis, -glm::dot(axis, glm::dvec3(glm::inverse(view)[3]))));
  viewpoint.distance = 1;
  viewpoint.depth_scale = static_cast<float>(sense / depth_a_metre);
  viewpoint.near_plane = {0, 1};  // Nothing is divided by a distance, so OpenGL's own clipping will do.
}

// A point's device z is `mix.x * x + mix.y * y + mix.z + at_eye / distance`. The first two are 0 unless the near plane
// is oblique, as it is for a mirror or a portal.
void set_perspective(Viewpoint& viewpoint, const Rows& rows, const DepthMap& depths) {
  const glm::dvec3 eye = meeting_of(rows.x, rows.y, rows.w);
  const glm::dvec3 mix = glm::inverse(glm::dmat3(rows.x, rows.y, rows.w)) * glm::dvec3(rows.z);
  const double at_eye = glm::dot(rows.z, glm::dvec4(eye, 1));
  if (depths.slope * at_eye * depths.away > 0) {
    refuse(depths.away > 0
               ? "the projection gives nearer things greater depths; set DrawOptions::reversed_depth"
               : "DrawOptions::reversed_depth is set, but the projection gives nearer things smaller depths");
  }
  viewpoint.eye = eye;
  viewpoint.forward = rows.w;
  // As in a view's camera, the near plane is a hundredth of the way to the target.
  viewpoint.distance = static_cast<float>(100 * std::clamp(at_eye / (depths.near_z - mix.z), 1e-3, 1.0));

  const glm::dvec2 half_picture(viewpoint.half_picture);
  const glm::dvec2 z_a_pixel = glm::dvec2(mix) / half_picture;
  const double z_at_corner = mix.z - glm::dot(z_a_pixel, glm::dvec2(viewpoint.origin) + half_picture);
  viewpoint.depth_plane =
      depths.away * glm::dvec4(depths.slope * z_a_pixel, -1, depths.slope * z_at_corner + depths.offset);
  viewpoint.depth_scale = static_cast<float>(std::abs(depths.slope * at_eye));
  viewpoint.near_depth = static_cast<float>(depths.slope * depths.near_z + depths.offset);

  constexpr double inset = 5e-4;
  const double inward = depths.near_z == 1 ? -1 : 1;
  viewpoint.near_plane = {inward, -inward * depths.near_z - inset};
}

void set_picture(Viewpoint& viewpoint, const Rows& rows) {
  const glm::dvec3 forward(viewpoint.forward);
  const auto half_span = [&](glm::dvec3 row) { return 1 / glm::length(row - forward * glm::dot(row, forward)); };
  const glm::dvec2 half_view(half_span(rows.x), half_span(rows.y));
  viewpoint.half_view = half_view;
  viewpoint.picture_x = rows.x * half_view.x;
  viewpoint.picture_y = rows.y * half_view.y;
  viewpoint.focal_length = static_cast<float>(viewpoint.half_picture.y / half_view.y);
}

}  // namespace

Viewpoint viewpoint_of(const float* view, const float* projection, const Destination& destination) {
  const glm::dmat4 to_eye = affine(matrix_of(view, "view"));
  glm::dmat4 to_clip = matrix_of(projection, "projection") * to_eye;
  if (destination.top_down) to_clip = glm::row(to_clip, 1, -glm::row(to_clip, 1));
  const Rows rows(to_clip);
  const DepthMap depths(destination);

  Viewpoint viewpoint;
  viewpoint.size = destination.size;
  viewpoint.origin = destination.origin;
  viewpoint.half_picture = glm::vec2(destination.size.width, destination.size.height) / 2.0F;
  viewpoint.orthographic = rows.orthographic;
  viewpoint.to_clip = rows.matrix;
  viewpoint.right = glm::normalize(glm::dvec3(glm::row(to_eye, 0)));
  viewpoint.up = glm::normalize(glm::dvec3(glm::row(to_eye, 1)));
  if (rows.orthographic) {
    set_orthographic(viewpoint, rows, to_eye, depths);
  } else {
    set_perspective(viewpoint, rows, depths);
  }
  set_picture(viewpoint, rows);
  return viewpoint;
}

}  // namespace polymote::draw
