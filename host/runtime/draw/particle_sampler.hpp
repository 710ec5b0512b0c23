// The fields of an item's particles, one at a time, as trails and beams need them.
#pragma once

#include <algorithm>
#include <array>
#include <glm/common.hpp>

#include "runtime/draw/draw_item.hpp"
#include "runtime/draw/materials.hpp"

namespace polymote::drawing {

/// A particle's width, and its colour with straight alpha.
struct Appearance {
  float size;
  glm::vec4 color;
};

/// Multiplies it by the look's curves, and by its instance's scale.
inline Appearance over_life(const DrawItem& item, Appearance particle, double progress) {
  const auto at = [&](LifeCurves::Which which) { return item.loaded.curves.at(which, static_cast<float>(progress)); };
  particle.size = std::abs(particle.size * at(LifeCurves::size).x) * static_cast<float>(item.frame.scale);
  particle.color *= at(LifeCurves::color);
  particle.color.a *= at(LifeCurves::alpha).x;
  return particle;
}

inline glm::vec4 tinted(const glm::vec4& color, const DrawItem& item) {
  return item.tinted ? glm::clamp(color, glm::vec4(0), glm::vec4(glm::vec3(brightest), 1)) * item.tint : color;
}

/// A live particle's fields at the item's moment.
class ParticleSampler {
 public:
  explicit ParticleSampler(const DrawItem& item) : item_(item), particles_(item.particles) {
    for (const size_t field : interpolated_fields) previous_.at(field) = particles_.previous(field);
  }

  double age(size_t row) const { return item_.moment.time - particles_.births()[row]; }
  double progress(size_t row) const { return age(row) / particles_.column(field::lifetime)[row]; }
  bool born(size_t row) const { return item_.moment.lag == 0 || age(row) >= 0; }

  glm::vec3 position(size_t row) const { return {value(field::x, row), value(field::y, row), value(field::z, row)}; }

  Appearance appearance(size_t row) const {
    const glm::vec4 color(value(field::r, row), value(field::g, row), value(field::b, row), value(field::a, row));
    return over_life(item_, {value(field::size, row), color}, progress(row));
  }

 private:
  float value(size_t field, size_t row) const {
    const float now = particles_.column(field)[row];
    if (item_.moment.lag == 0) return now;
    const double since = std::min(item_.moment.step, age(row) + item_.moment.lag);
    return glm::mix(now, previous_.at(field)[row], static_cast<float>(std::min(item_.moment.lag / since, 1.0)));
  }

  const DrawItem& item_;
  const ParticleBuffer& particles_;
  std::array<ColumnView, field::first_attribute> previous_;
};

}  // namespace polymote::drawing
