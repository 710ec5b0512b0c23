// Effect files and scenes: each is refused with a line, or gives a description that is within its limits.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "common/toml/setting.hpp"
#include "runtime/asset/read_effect.hpp"
#include "target.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::test {
namespace {

/// A scene reads the files that it names, and a fuzzer should read only its own.
bool leaves_the_folder(const Setting& setting) {
  const std::string& text = setting.text;
  return text.starts_with('/') || text.starts_with('\\') || text.find("..") != std::string::npos ||
         std::any_of(setting.items.begin(), setting.items.end(), leaves_the_folder);
}

bool is_finite(const Vector& vector) { return std::isfinite(vector[0] + vector[1] + vector[2]); }

template <size_t Size>
bool has_length_one(const std::array<double, Size>& vector) {
  return std::abs(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0) - 1) < 1e-9;
}

template <class Named>
bool names_differ(const std::vector<Named>& items) {
  std::set<std::string> names;
  for (const Named& item : items) names.insert(item.name);
  return names.size() == items.size();
}

void check(const EmitterDescription& emitter) {
  insist(emitter.capacity >= 1 && emitter.capacity <= max_capacity, "a capacity is within its limits");
  insist(emitter.rate >= 0 && emitter.rate <= max_rate, "a rate is within its limits");
  for (const Burst& burst : emitter.bursts) insist(burst.at >= 0 && burst.every > 0, "bursts go forward in time");
  for (const Range& range : {emitter.speed, emitter.lifetime, emitter.size, emitter.angle, emitter.spin}) {
    insist(range.min <= range.max, "a range is in order");
  }
  for (const Vector& vector : {emitter.position, emitter.velocity, emitter.gravity, emitter.wind}) {
    insist(is_finite(vector), "an emitter's vectors are finite");
  }
  for (const Attractor& attractor : emitter.attractors) insist(has_length_one(attractor.axis), "an axis has length 1");
  for (const Collider& collider : emitter.colliders) insist(has_length_one(collider.normal), "a normal has length 1");
  insist(emitter.attributes.size() <= max_attributes && names_differ(emitter.attributes), "attributes are distinct");
}

void check(const SceneDescription& scene) {
  insist(scene.steps_per_second >= 1 && scene.steps_per_second <= 10'000, "the step is within its limits");
  insist(names_differ(scene.objects), "objects have their own names");
  insist(!scene.follow || *scene.follow < scene.objects.size(), "the camera follows an object");
  for (const ObjectDescription& object : scene.objects) {
    insist(is_finite(object.pose.position) && has_length_one(object.pose.rotation), "a pose is rigid");
    for (const Attachment& attached : object.effects) insist(attached.effect < scene.effects.size(), "effects exist");
  }
  for (const SceneEffect& listed : scene.effects) {
    FileSystem files;
    const EffectDescription effect = read_description(files, listed.file);
    insist(!effect.emitters.empty() && names_differ(effect.emitters), "emitters have their own names");
    for (const Param& param : effect.params) {
      insist(param.min <= param.value && param.value <= param.max, "a param is within its range");
    }
    for (const EmitterDescription& emitter : effect.emitters) check(emitter);
  }
}

}  // namespace

bool fuzz(std::string_view input) {
  static const auto attached = scratch_file("smoke.toml", "[[emitter]]\nrate = 10\n");
  const auto file = scratch_file("input.toml", input);
  try {
    FileSystem files;
    if (leaves_the_folder(read_toml(files, file))) return false;
    check(read_scene(file));
    return true;
  } catch (const Error& error) {
    const Diagnostic& fault = error.diagnostic();
    insist(!fault.where.file.empty(), "an error names its file");
    insist(fault.where.line > 0 || fault.message.starts_with("cannot read"), "an error names its line");
    insist(fault.message.find('\n') == std::string::npos, "a message is one line");
    insist(is_utf8(to_string(fault)), "a message is UTF-8");
    return false;
  }
}

}  // namespace polymote::test
