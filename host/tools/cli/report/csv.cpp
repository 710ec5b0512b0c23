#include "tools/cli/report/csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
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

void append_rows(std::string& csv, const std::string& emitter, const ParticleColumns& particles,
                 std::span<const std::string_view> names) {
  std::vector<const std::span<const float>*> columns;
  for (const std::string_view name : names) columns.push_back(particles.find(name));
  for (const size_t row : particles.rows_by_id()) {
    csv += emitter;
    append_cell(csv, particles.ids[row]);
    for (size_t i = 0; i < names.size(); ++i) {
      if (columns[i] != nullptr) {
        append_cell(csv, (*columns[i])[row]);
      } else if (names[i] == "age") {
        append_cell(csv, particles.age(row));
      } else {
        csv += ',';
      }
    }
    csv += '\n';
  }
}

}  // namespace

std::string particles_csv(const Scene& scene) {
  std::vector<std::string_view> names{"x", "y",    "z",      "vx",    "vy",   "vz",    "r",   "g",       "b",
                                      "a", "size", "aspect", "angle", "spin", "frame", "age", "lifetime"};
  std::vector<std::pair<std::string, ParticleColumns>> emitters;
  for (const SceneInstance& instance : scene.instances()) {
    for (const pm_emitter_status& emitter : instance.emitters()) {
      emitters.emplace_back(csv_cell(instance.path_of(emitter.info->name)), instance.particles(emitter.info->name));
      for (const std::string_view name : emitters.back().second.names) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
      }
    }
  }
  std::string csv = "emitter,id";
  for (const std::string_view name : names) csv.append(",").append(name);
  csv += '\n';
  for (const auto& [emitter, particles] : emitters) append_rows(csv, emitter, particles, names);
  return csv;
}

}  // namespace polymote::cli
