#include "runtime/asset/rotation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"

namespace polymote {

void add_rotation_fields(EmitterDescription& emitter) {
  if (emitter.first_rotation) return;
  emitter.first_rotation = emitter.attributes.size();
  for (const std::string_view field : rotation_fields) {
    std::string name(field);
    while (index_named(emitter.attributes, name)) name += '_';
    emitter.attributes.push_back({std::move(name)});
  }
}

std::vector<std::string_view> inheritable_rotations() {
  std::vector<std::string_view> names{"rotation", "tumble"};
  names.insert(names.end(), rotation_fields.begin(), rotation_fields.end());
  return names;
}

void inherit_rotation(EmitterDescription& emitter, std::string_view name) {
  add_rotation_fields(emitter);
  for (size_t which = 0; which < rotation_fields.size(); ++which) {
    if (name == rotation_fields[which] || name == (which < 3 ? "rotation" : "tumble"))
      emitter.inherit.push_back(emitter.attributes[emitter.first_rotation.value() + which].name);
  }
}

bool inherits_rotation(const EmitterDescription& emitter, size_t which) {
  return emitter.first_rotation &&
         std::ranges::count(emitter.inherit, emitter.attributes[*emitter.first_rotation + which].name) > 0;
}

void add_rotation_to_parents(std::span<EmitterDescription> emitters) {
  const auto inherits_any = [](const EmitterDescription& emitter) {
    for (size_t which = 0; which < rotation_fields.size(); ++which) {
      if (inherits_rotation(emitter, which)) return true;
    }
    return false;
  };
  if (std::ranges::none_of(emitters, inherits_any)) return;
  for (EmitterDescription& emitter : emitters) {
    emitter.passes_on_rotation = !emitter.script.empty() || !emitter.children.empty();
    if (!emitter.script.empty()) add_rotation_fields(emitter);
  }
}

void advise_on_rotation(std::string& message) {
  for (const std::string_view field : rotation_fields) {
    for (const std::string& fault :
         {fmt::format("Particle has no field '{}'", field), fmt::format("'{}' is not a member of 'Particle'", field)}) {
      const size_t start = message.find(fault);
      if (start == std::string::npos) continue;
      message.resize(start + fault.size());  // without the plugin's guess at a misspelling
      message += "; add rotation = [0, 0, 0] to its emitter in the effect file";
      return;
    }
  }
}

}  // namespace polymote
