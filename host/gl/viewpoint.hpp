// Where the camera is for one frame, and what that means for the shaders.
#pragma once

#include <optional>

#include "gl/gl.hpp"

namespace polymote {
struct Camera;
struct View;
}  // namespace polymote

namespace polymote::render {

inline glm::vec3 to_vec3(const std::array<double, 3>& values) { return {values[0], values[1], values[2]}; }

/// Where soft.glsl finds the stage's depth.
inline constexpr unsigned stage_depth_unit = 15;

struct Viewpoint {
  /// For a camera that is not a view's; its maker fills in every member.
  Viewpoint() = default;
  Viewpoint(const View& view, const Camera& camera, double time, Size picture);

  /// Whether the ground shows a mirror image.
  bool reflects() const { return ground && ground->reflection > 0; }

  /// Whether the projection shows `right` and `up` as a mirror would.
  bool mirrors() const;

  /// Half the picture's width and height, in metres, this far in front of the eye.
  glm::vec2 half_view_at(float depth) const { return half_view * (orthographic ? distance : depth); }

  /// Sets the uniforms of viewpoint.glsl and soft.glsl.
  void apply(const gl::Program& program) const;

  Size size;
  glm::ivec2 origin{};  // the picture's bottom left, in the framebuffer
  bool orthographic = false;
  float distance = 0;  // from the eye to the target
  glm::vec3 eye{};
  glm::vec3 right{};
  glm::vec3 up{};
  glm::vec3 forward{};
  glm::mat4 to_clip{};

  glm::vec2 half_view{};  // half the picture's width and height, a metre in front of the eye
  /// Their dot products with an offset from the eye are its metres from the picture's centre. They are `right` and `up`
  /// unless the projection is off-centre or turned.
  glm::vec3 picture_x{};
  glm::vec3 picture_y{};
  glm::vec2 half_picture{};  // in pixels
  float focal_length = 0;    // pixels to a metre, where the clip w is 1

  /// Its dot product with clip z and w is positive beyond the near plane, set in a little to be safe from OpenGL's.
  glm::vec2 near_plane{1, 0.999F};
  /// A fragment's distance is `depth_scale` over the dot product of `depth_plane` with its window x, y, z and 1. If it
  /// is orthographic, it is `depth_scale` times its z, from some origin.
  float depth_scale = 0;
  glm::vec4 depth_plane{0, 0, -1, 1};
  float near_depth = 0;  // the window z of the near plane

  struct Plane {
    double height;
    double reflection;
  };
  std::optional<Plane> ground;  // none when the eye is below it, so that one can look from underneath
};

}  // namespace polymote::render
