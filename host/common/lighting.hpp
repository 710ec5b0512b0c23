// The lights of a frame, checked and summed. lighting.glsl takes these members, and has the same formulas.
#pragma once

#include <polymote/draw_list.h>

#include <array>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <span>

namespace polymote {

struct Lighting {
  /// The default daylight.
  Lighting() = default;
  /// It is that too if `lights` is null. The members are relative to `origin`. Throws Error.
  Lighting(const pm_light* lights, size_t light_count, const glm::dvec3& origin);

  /// There is room for one more than a game may give.
  void add_point(const glm::vec3& position, float radius, const glm::vec3& color);

  /// What multiplies the colour of a matt surface. With a `wrap` of 1, a directional light reaches all round.
  glm::vec3 at(const glm::vec3& point, const glm::vec3& normal, float wrap) const;

  bool daylight = true;
  glm::vec3 ambient{0};
  size_t count = 0;
  /// A point light's position and radius, or the direction towards a directional light and 0.
  std::array<glm::vec4, PM_MAX_LIGHTS + 1> places{};
  std::array<glm::vec4, PM_MAX_LIGHTS + 1> colors{};
};

}  // namespace polymote
