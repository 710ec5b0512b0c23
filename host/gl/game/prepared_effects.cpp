#include "gl/game/prepared_effects.hpp"

#include <array>

namespace polymote::draw {

void PreparedEffects::drop_stale(const api::World& world) {
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry& entry = next->second;
    const api::Loaded* const loaded = world.effects.find(entry.id);
    if (entry.serial != 0 && (loaded == nullptr || loaded->edition->serial != entry.serial)) {
      pass_.remove(entry.looks);
      entry.looks.clear();
      entry.serial = 0;
    }
    next = loaded == nullptr ? entries_.erase(next) : std::next(next);
  }
}

const PreparedEffects::Entry* PreparedEffects::find(const api::Loaded& loaded) const {
  const auto found = entries_.find(loaded.id.generation);
  return found != entries_.end() && found->second.serial == loaded.edition->serial ? &found->second : nullptr;
}

const PreparedEffects::Entry& PreparedEffects::add(const api::Loaded& loaded) {
  api::Edition& edition = *loaded.edition;
  const std::array effects{&edition.description()};
  Entry& entry = entries_.try_emplace(loaded.id.generation, Entry{.id = loaded.id}).first->second;
  Entry fresh{loaded.id, edition.serial, render::looks_of(effects), {}, textures_.successor(edition.files)};
  try {
    api::with_files(edition.files, [&] { pass_.add(effects, fresh.textures, programs_); });
  } catch (Message& failure) {
    // Only a fault of OpenGL's has no file.
    if (failure.file.empty()) failure.code = ErrorCode::system;
    fresh.failure = std::move(failure);
    fresh.looks.clear();
  }
  entry = std::move(fresh);
  entry.programs = pass_.programs_of(entry.looks);
  return entry;
}

}  // namespace polymote::draw
