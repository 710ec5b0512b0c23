#include "tools/cli/difference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <tuple>

#include "common/text/text.hpp"

namespace polymote::cli {
namespace {

template <class Value>
bool same_bytes(std::span<const Value> one, std::span<const Value> other) {
  return one.size() == other.size() && (one.empty() || std::memcmp(one.data(), other.data(), one.size_bytes()) == 0);
}

/// The usual case, which needs no sorting.
bool same_storage(const ParticleColumns& one, const ParticleColumns& other) {
  return std::ranges::equal(one.columns, other.columns, same_bytes<float>) && same_bytes(one.ids, other.ids) &&
         same_bytes(one.births, other.births);
}

bool same_value(float one, float other) {
  return std::bit_cast<uint32_t>(one) == std::bit_cast<uint32_t>(other) || (std::isnan(one) && std::isnan(other));
}

template <class Value>
Difference in_field(int64_t id, std::string_view name, const Value& one, const Value& other) {
  return {fmt::format("particle {}, field {}", id, name), fmt::format("{}", one), fmt::format("{}", other), true};
}

std::optional<Difference> among_particles(const ParticleColumns& one, const ParticleColumns& other) {
  if (same_storage(one, other)) return std::nullopt;
  const std::vector<size_t> rows = one.rows_by_id();
  const std::vector<size_t> other_rows = other.rows_by_id();
  for (size_t i = 0; i < std::max(rows.size(), other_rows.size()); ++i) {
    const int64_t id = i < rows.size() ? one.ids[rows[i]] : INT64_MAX;
    const int64_t other_id = i < other_rows.size() ? other.ids[other_rows[i]] : INT64_MAX;
    if (id != other_id) return in_field(std::min(id, other_id), "alive", id < other_id, other_id < id);

    for (size_t column = 0; column < one.columns.size(); ++column) {
      const float value = one.columns[column][rows[i]];
      const float other_value = other.columns[column][other_rows[i]];
      if (!same_value(value, other_value)) return in_field(id, one.names[column], value, other_value);
    }
    const float age = one.age(rows[i]);
    const float other_age = other.age(other_rows[i]);
    if (!same_value(age, other_age)) return in_field(id, "age", age, other_age);
  }
  return std::nullopt;
}

std::optional<Difference> among_counts(const pm_emitter_status& one, const pm_emitter_status& other) {
  for (const auto& [name, count, other_count] :
       {std::tuple{"born", one.born, other.born}, std::tuple{"dropped", one.dropped, other.dropped},
        std::tuple{"lost", one.lost, other.lost}}) {
    if (count == other_count) continue;
    return Difference{fmt::format("the number {}", name), std::to_string(count), std::to_string(other_count)};
  }
  return std::nullopt;
}

/// Equal numbers have the same text, and so have all NaNs.
template <size_t count>
std::string text_of(std::array<double, count> numbers) {
  for (double& number : numbers) number = std::isnan(number) ? std::abs(number) : number;
  return fmt::format("{}", fmt::join(numbers, ", "));
}

std::optional<Difference> among_objects(const Object& one, const Object& other) {
  const Pose& pose = one.body.pose();
  const Pose& other_pose = other.body.pose();
  const auto in = [&](std::string_view what, const auto& value, const auto& other_value) {
    return Difference{fmt::format("object '{}', {}", one.description.name, what), text_of(value), text_of(other_value)};
  };
  if (!same_bytes<double>(pose.position, other_pose.position))
    return in("position", pose.position, other_pose.position);
  if (!same_bytes<double>(pose.rotation, other_pose.rotation))
    return in("rotation", pose.rotation, other_pose.rotation);
  return std::nullopt;
}

std::string event_text(const SceneInstance& playing, size_t index) {
  const std::span<const SceneEvent> events = playing.events;
  if (index >= events.size()) return "none";
  const SceneEvent& event = events[index];
  return fmt::format("'{}' from '{}' at {}", printable(event.name, SIZE_MAX), playing.path_of(event.emitter),
                     text_of(event.position));
}

std::optional<Difference> among_effects(const SceneInstance& one, const SceneInstance& other) {
  const std::vector<pm_emitter_status> emitters = one.emitters();
  const std::vector<pm_emitter_status> other_emitters = other.emitters();
  for (size_t i = 0; i < emitters.size(); ++i) {
    const char* const name = emitters[i].info->name;
    auto difference = among_particles(one.particles(name), other.particles(name));
    if (!difference) difference = among_counts(emitters[i], other_emitters.at(i));
    if (difference) {
      difference->place = fmt::format("emitter '{}', {}", one.path_of(name), difference->place);
      return difference;
    }
  }
  for (size_t i = 0; i < std::max(one.events.size(), other.events.size()); ++i) {
    Difference difference{fmt::format("event {}", i), event_text(one, i), event_text(other, i)};
    if (difference.one != difference.other) return difference;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> first_difference(const Scene& one, const Scene& other) {
  for (size_t i = 0; i < one.objects().size(); ++i) {
    if (auto difference = among_objects(one.objects()[i], other.objects()[i])) return difference;
  }
  for (size_t i = 0; i < one.instances().size(); ++i) {
    if (auto difference = among_effects(one.instances()[i], other.instances()[i])) return difference;
  }
  return std::nullopt;
}

}  // namespace polymote::cli
