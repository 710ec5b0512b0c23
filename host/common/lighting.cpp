#include "common/lighting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "common/diagnostic.hpp"

namespace polymote {

Lighting::Lighting(const pm_light* lights, size_t light_count, const glm::dvec3& origin) : daylight(lights == nullptr) {
  if (daylight && light_count > 0) throw Error({}, "the lights are NULL, and their count is not 0");
  if (light_count > PM_MAX_LIGHTS)
    throw Error({}, fmt::format("{} lights are over the limit of {}", light_count, int{PM_MAX_LIGHTS}));
  for (size_t index = 0; index < light_count; ++index) {
    const pm_light& light = lights[index];
    const auto require = [&](bool holds, const char* wanted) {
      if (!holds) throw Error({}, fmt::format("light {} needs {}", index, wanted));
    };
    constexpr double most = 1e12;  // keeps a shader's float32 arithmetic finite
    const glm::vec3 color(light.color[0], light.color[1], light.color[2]);
    require(glm::clamp(color, 0.0F, float{most}) == color, "a colour from 0 to 1e12");
    if (light.type == PM_LIGHT_AMBIENT) {
      ambient += color;
    } else if (light.type == PM_LIGHT_DIRECTIONAL) {
      const glm::dvec3 direction(light.direction.x, light.direction.y, light.direction.z);
      require(std::isnormal(glm::length(direction)), "a direction that is finite and not 0");
      places[count] = {-glm::normalize(direction), 0};
      colors[count++] = {color, 0};
    } else {
      require(light.type == PM_LIGHT_POINT, "a type that is one of PM_LIGHT_*");
      const glm::dvec3 position = glm::dvec3(light.position.x, light.position.y, light.position.z) - origin;
      require(glm::length(position) <= most, "a position within 1e12 metres");
      require(light.radius >= 0 && light.radius <= most, "a radius from 0 to 1e12");
      add_point(position, static_cast<float>(light.radius), color);
    }
  }
}

void Lighting::add_point(const glm::vec3& position, float radius, const glm::vec3& color) {
  places.at(count) = {position, std::max(radius, 1e-3F)};
  colors.at(count++) = {color, 0};
}

glm::vec3 Lighting::at(const glm::vec3& point, const glm::vec3& normal, float wrap) const {
  const auto facing = [&](const glm::vec3& towards) {
    return std::max(glm::dot(normal, towards) + wrap, 0.0F) / (1 + wrap);
  };
  glm::vec3 light = ambient;
  if (daylight) light += 0.6F * facing(glm::normalize(glm::vec3(-0.5, 0.7, 0.45))) + 0.3F + 0.2F * normal.y;
  for (size_t index = 0; index < count; ++index) {
    const float radius = places[index].w;
    const glm::vec3 towards = glm::vec3(places[index]) - point;
    const float nearness = 1 / std::sqrt(glm::dot(towards, towards) + radius * radius);
    const float spread = (glm::dot(normal, towards) + 0.6F * radius) * nearness;
    light += glm::vec3(colors[index]) *
             (radius > 0 ? std::max(spread + wrap, 0.0F) / (1 + wrap) * nearness * nearness : facing(places[index]));
  }
  return light;
}

}  // namespace polymote
