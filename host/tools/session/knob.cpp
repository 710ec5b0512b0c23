#include "tools/session/knob.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/text/names.hpp"

namespace polymote::live {
namespace {

constexpr double most = std::numeric_limits<float>::max();

/// One number of a description, and what it may be.
struct Place {
  const double* value;
  double min;
  double max;
};

std::vector<Place> places_of(const Vector& vector) {
  return {{vector.data(), -most, most}, {&vector[1], -most, most}, {&vector[2], -most, most}};
}

std::vector<Place> places_of(const EmitterDescription& emitter, std::string_view key) {
  const auto& color = emitter.color;
  if (key == "rate") return {{&emitter.rate, 0, max_rate}};
  if (key == "gravity") return places_of(emitter.gravity);
  if (key == "wind") return places_of(emitter.wind);
  if (key == "drag") return {{&emitter.drag, 0, most}};
  if (key == "lifetime") return {{&emitter.lifetime.min, 0, endless}, {&emitter.lifetime.max, 0, endless}};
  if (key == "size") return {{&emitter.size.min, 0, most}, {&emitter.size.max, 0, most}};
  if (key == "color") return {{color.data(), 0, most}, {&color[1], 0, most}, {&color[2], 0, most}, {&color[3], 0, 1}};
  return {};
}

std::vector<Place> places_of(const SceneDescription& scene, const Knob& knob) {
  for (const EffectDescription& effect : scene.effects) {
    if (effect.file != knob.effect) continue;
    if (const auto emitter = index_named(effect.emitters, knob.emitter))
      return places_of(effect.emitters[*emitter], knob.key);
    if (const auto index = index_named(effect.params, knob.key); index && knob.emitter.empty()) {
      const Param& param = effect.params[*index];
      constexpr double finite = std::numeric_limits<double>::max();
      return {{&param.value, std::max(param.min, -finite), std::min(param.max, finite)}};
    }
  }
  return {};
}

}  // namespace

std::optional<Numbers> read_knob(const SceneDescription& scene, const Knob& knob) {
  Numbers numbers;
  for (const Place& place : places_of(scene, knob)) numbers.push_back(*place.value);
  return numbers.empty() ? std::nullopt : std::optional(numbers);
}

std::optional<Numbers> fit_knob(const SceneDescription& scene, const Knob& knob, Numbers numbers) {
  const std::vector<Place> places = places_of(scene, knob);
  if (places.empty() || places.size() != numbers.size()) return std::nullopt;
  for (size_t i = 0; i < places.size(); ++i) {
    if (std::isnan(numbers[i])) return std::nullopt;
    numbers[i] = std::clamp(numbers[i], places[i].min, places[i].max);
  }
  // A range runs upwards, and is endless at both ends or at neither.
  if (numbers.size() == 2 && (numbers[1] < numbers[0] || numbers[1] == endless)) numbers[1] = numbers[0];
  return numbers;
}

void turn_knob(SceneDescription& scene, const Knob& knob, const Numbers& numbers) {
  const std::optional<Numbers> fitted = fit_knob(scene, knob, numbers);
  if (!fitted) return;
  const std::vector<Place> places = places_of(scene, knob);
  // The places are in `scene`, which is not const.
  for (size_t i = 0; i < places.size(); ++i) *const_cast<double*>(places[i].value) = (*fitted)[i];
}

}  // namespace polymote::live
