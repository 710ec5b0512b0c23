#include "tools/cli/csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <type_traits>
#include <vector>

#include "common/text/text.hpp"

namespace polymote::cli {
namespace {

/// The shortest digits that read back as the same value.
template <class Number>
void append_cell(std::string& csv, Number value) {
  std::array<char, 32> digits{};
  csv += ',';
  if constexpr (std::is_floating_point_v<Number>) {
    // The sign of a NaN depends on the instructions that made it, and is no part of the result.
    if (std::isnan(value)) value = std::abs(value);
  }
  csv.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

std::vector<std::string_view> all_attributes(const SceneDescription& scene) {
  std::vector<std::string_view> names;
  for (const EffectDescription& effect : scene.effects) {
    for (const EmitterDescription& emitter : effect.emitters) {
      for (const Attribute& attribute : emitter.attributes) {
        if (std::find(names.begin(), names.end(), attribute.name) == names.end()) names.emplace_back(attribute.name);
      }
    }
  }
  return names;
}

std::optional<size_t> column_of(const EmitterDescription& emitter, std::string_view attribute) {
  for (size_t i = 0; i < emitter.attributes.size(); ++i) {
    if (emitter.attributes[i].name == attribute) return field::first_attribute + i;
  }
  return std::nullopt;
}

void append_rows(std::string& csv, const Playing& playing, size_t index, std::span<const std::string_view> attributes) {
  const EmitterState emitter = playing.instance.emitter(index);
  const ParticleBuffer& particles = emitter.particles;
  const std::string name = csv_cell(playing.path_of(index));
  std::vector<std::optional<size_t>> attribute_columns;
  for (const std::string_view attribute : attributes) {
    attribute_columns.push_back(column_of(emitter.description, attribute));
  }

  for (const uint32_t row : particles.rows_by_id()) {
    csv += name;
    append_cell(csv, particles.ids()[row]);
    for (size_t column = 0; column < field::lifetime; ++column) append_cell(csv, particles.floats(column)[row]);
    append_cell(csv, age_at(playing.instance.time(), particles.births()[row]));
    append_cell(csv, particles.floats(field::lifetime)[row]);
    for (const std::optional<size_t>& column : attribute_columns) {
      if (column) {
        append_cell(csv, particles.floats(*column)[row]);
      } else {
        csv += ',';
      }
    }
    csv += '\n';
  }
}

}  // namespace

std::string particles_csv(const Scene& scene) {
  const std::vector<std::string_view> attributes = all_attributes(scene.description());
  std::string csv = "emitter,id";
  for (size_t column = 0; column < field::lifetime; ++column) csv.append(",").append(stored_fields[column]);
  csv += ",age,lifetime";
  for (const std::string_view attribute : attributes) csv.append(",").append(attribute);
  csv += '\n';
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) append_rows(csv, playing, i, attributes);
  }
  return csv;
}

}  // namespace polymote::cli
