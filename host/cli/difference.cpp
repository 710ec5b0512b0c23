#include "cli/difference.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <tuple>

namespace polymote::cli {
namespace {

template <class Value>
bool same_bytes(std::span<const Value> one, std::span<const Value> other) {
  return one.size() == other.size() && (one.empty() || std::memcmp(one.data(), other.data(), one.size_bytes()) == 0);
}

/// The usual case, which needs no sorting.
bool same_storage(const Columns& one, const Columns& other) {
  for (size_t column = 0; column < one.float_count(); ++column) {
    if (!same_bytes(one.floats(column), other.floats(column))) return false;
  }
  return same_bytes(one.ids(), other.ids()) && same_bytes(one.births(), other.births());
}

bool same_value(float one, float other) {
  return std::bit_cast<uint32_t>(one) == std::bit_cast<uint32_t>(other) || (std::isnan(one) && std::isnan(other));
}

std::string_view field_name(const EmitterDescription& emitter, size_t column) {
  return column < field::first_attribute ? stored_fields[column]
                                         : std::string_view(emitter.attributes[column - field::first_attribute].name);
}

template <class Value>
Difference in_field(int64_t id, std::string_view name, const Value& one, const Value& other) {
  return {fmt::format("particle {}, field {}", id, name), fmt::format("{}", one), fmt::format("{}", other)};
}

std::optional<Difference> among_particles(const EmitterDescription& emitter, const Columns& one, const Columns& other,
                                          double time) {
  if (same_storage(one, other)) return std::nullopt;
  const std::vector<uint32_t> rows = one.rows_by_id();
  const std::vector<uint32_t> other_rows = other.rows_by_id();
  for (size_t i = 0; i < std::max(rows.size(), other_rows.size()); ++i) {
    const int64_t id = i < rows.size() ? one.ids()[rows[i]] : INT64_MAX;
    const int64_t other_id = i < other_rows.size() ? other.ids()[other_rows[i]] : INT64_MAX;
    if (id != other_id) return in_field(std::min(id, other_id), "alive", id < other_id, other_id < id);

    for (size_t column = 0; column < one.float_count(); ++column) {
      const float value = one.floats(column)[rows[i]];
      const float other_value = other.floats(column)[other_rows[i]];
      if (!same_value(value, other_value)) return in_field(id, field_name(emitter, column), value, other_value);
    }
    const float age = age_at(time, one.births()[rows[i]]);
    const float other_age = age_at(time, other.births()[other_rows[i]]);
    if (!same_value(age, other_age)) return in_field(id, "age", age, other_age);
  }
  return std::nullopt;
}

std::optional<Difference> among_counts(const EmitterState& one, const EmitterState& other) {
  for (const auto& [name, count, other_count] :
       {std::tuple{"born", one.born, other.born}, std::tuple{"dropped", one.dropped, other.dropped},
        std::tuple{"lost", one.lost, other.lost}}) {
    if (count == other_count) continue;
    return Difference{fmt::format("the number {}", name), std::to_string(count), std::to_string(other_count)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> first_difference(const Instance& one, const Instance& other) {
  for (size_t i = 0; i < one.emitter_count(); ++i) {
    const EmitterState state = one.emitter(i);
    const EmitterState other_state = other.emitter(i);
    auto difference = among_particles(state.description, state.particles, other_state.particles, one.time());
    if (!difference) difference = among_counts(state, other_state);
    if (difference) {
      difference->place = fmt::format("emitter '{}', {}", state.description.name, difference->place);
      return difference;
    }
  }
  return std::nullopt;
}

}  // namespace polymote::cli
