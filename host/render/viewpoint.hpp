// Where the camera is for one frame, and what that means for the shaders.
#pragma once

#include <optional>

#include "effect/look.hpp"
#include "render/gl.hpp"

namespace polymote::render {

inline glm::vec3 to_vec3(const std::array<double, 3>& values) { return {values[0], values[1], values[2]}; }

/// Where soft.glsl finds the stage's depth.
inline constexpr unsigned stage_depth_unit = 15;

struct Viewpoint {
  Viewpoint(const View& view, const Camera& camera, double time, Size picture);

  /// Whether the ground shows a mirror image.
  bool reflects() const { return ground && ground->reflection > 0; }

  /// Half the picture's width and height, in metres, this far in front of the eye.
  glm::vec2 half_view_at(float depth) const { return half_view * (orthographic ? distance : depth); }

  /// Sets the uniforms of viewpoint.glsl and soft.glsl.
  void apply(const gl::Program& program) const;

  Size size;
  bool orthographic;
  float distance;  // from the eye to the target
  glm::vec3 eye{};
  glm::vec3 right{};
  glm::vec3 up{};
  glm::vec3 forward{};
  glm::vec2 half_view{};  // half the picture's width and height, a metre in front of the eye
  glm::mat4 to_clip{};
  float depth_scale = 0;  // the near plane's distance; if it is orthographic, the metres that the depth buffer spans
  std::optional<Ground> ground;  // none when the eye is below it, so that one can look from underneath
};

}  // namespace polymote::render
