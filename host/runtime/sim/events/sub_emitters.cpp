#include "runtime/sim/events/sub_emitters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text/text.hpp"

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

}  // namespace

SubEmitterTable::SubEmitterTable(const EffectDescription& effect, const EmitterDescription& sender) {
  for (const EmitterDescription& target : effect.emitters) {
    names_.emplace_back(target.name);
    std::vector<InheritedField>& inherited_fields = inherited_fields_.emplace_back();
    for (const std::string& field : target.inherit) {
      if (const auto from = column_of(sender, field))
        inherited_fields.push_back({*from, column_of(target, field).value()});
    }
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
