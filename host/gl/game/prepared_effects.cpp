#include "gl/game/prepared_effects.hpp"

#include <array>

namespace polymote::draw {

void PreparedEffects::drop_stale(const api::HostState& world) {
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry& entry = next->second;
    const api::LoadedEffect* const loaded = world.effects.find(entry.id);
    if (entry.serial != 0 && (loaded == nullptr || loaded->compiled->serial != entry.serial)) {
      pass_.remove(entry.looks);
      entry.looks.clear();
      entry.serial = 0;
    }
    next = loaded == nullptr ? entries_.erase(next) : std::next(next);
  }
}

const PreparedEffects::Entry* PreparedEffects::find(const api::LoadedEffect& loaded) const {
  const auto found = entries_.find(loaded.id);
  return found != entries_.end() && found->second.serial == loaded.compiled->serial ? &found->second : nullptr;
}

const PreparedEffects::Entry& PreparedEffects::add(const api::LoadedEffect& loaded) {
  api::CompiledEffect& edition = *loaded.compiled;
  const std::array effects{&edition.description()};
  Entry& entry = entries_.try_emplace(loaded.id, Entry{.id = loaded.id}).first->second;
  Entry fresh{loaded.id, edition.serial, render::looks_of(effects), {}, textures_.successor(edition.files)};
  try {
    pass_.add(effects, fresh.textures, programs_);
  } catch (const Error& error) {
    // Only a fault of OpenGL's has no file.
    const Diagnostic failure = edition.files->quoted(error.diagnostic());
    fresh.failure.emplace(failure.where.file.empty() ? PM_ERROR_SYSTEM : PM_ERROR_BAD_EFFECT, failure);
    fresh.looks.clear();
  }
  entry = std::move(fresh);
  entry.programs = pass_.programs_of(entry.looks);
  return entry;
}

}  // namespace polymote::draw
