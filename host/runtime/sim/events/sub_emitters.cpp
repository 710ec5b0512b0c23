#include "runtime/sim/events/sub_emitters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text/text.hpp"
#include "runtime/sim/rows/column_layout.hpp"

namespace polymote {
namespace {

std::optional<uint8_t> column_of(const EmitterDescription& emitter, std::string_view field) {
  for (size_t i = 0; i < emitter.attributes.size(); ++i) {
    if (emitter.attributes[i].name == field) return stored_fields.size() + i;
  }
  const auto* const found = std::find(stored_fields.begin(), stored_fields.end(), field);
  if (found == stored_fields.end()) return std::nullopt;
  return found - stored_fields.begin();
}

/// The sender's column for a field that the target inherits. Each of the two may have renamed `rotation_fields`.
std::optional<uint8_t> source_of(const EmitterDescription& sender, const EmitterDescription& target, size_t column,
                                 std::string_view field) {
  const size_t first = rotation_column(target);
  if (first == 0 || column < first) return column_of(sender, field);
  if (!sender.first_rotation) return std::nullopt;
  return rotation_column(sender) + column - first;
}

}  // namespace

SubEmitterTable::SubEmitterTable(const EffectDescription& effect, const EmitterDescription& sender) {
  for (const EmitterDescription& target : effect.emitters) {
    names_.emplace_back(target.name);
    std::vector<InheritedField>& inherited_fields = inherited_fields_.emplace_back();
    for (const std::string& field : target.inherit) {
      const uint8_t to = column_of(target, field).value();
      if (const auto from = source_of(sender, target, to, field)) inherited_fields.push_back({*from, to});
    }
    axes_sources_.push_back(axes_source_of(target));
  }
}

std::optional<size_t> SubEmitterTable::find(std::string_view name) const {
  const auto found = std::find(names_.begin(), names_.end(), name);
  if (found == names_.end()) return std::nullopt;
  return found - names_.begin();
}

std::string SubEmitterTable::why_missing(std::string_view name) const {
  const std::string advice = did_you_mean(name, names_);
  return fmt::format("this effect has no emitter '{}'{}", printable(name),
                     advice.empty() ? "; it has " + printable(list_of(names_), 400) : advice);
}

}  // namespace polymote
