// Keeps the particle pass in step with a host's effects, as they are loaded, reloaded and unloaded.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gl/particle_pass.hpp"
#include "runtime/api/host.hpp"

namespace polymote::draw {

class PreparedEffects {
 public:
  /// One edition of an effect.
  struct Entry {
    pm_effect_id id;
    uint64_t serial = 0;             // 0 once the edition has been replaced
    std::vector<const Look*> looks;  // those in the pass
    std::optional<api::ApiError> failure;
    // These outlast the edition, so that the next need not decode or compile what has not changed.
    render::Textures textures;
    std::vector<render::SharedProgram> programs;
  };

  PreparedEffects(render::ParticlePass& pass, render::Programs& programs) : pass_(pass), programs_(programs) {}

  /// Takes the editions that have gone out of the pass. It comes first in each call, since new looks may be where
  /// theirs were.
  void drop_stale(const api::HostState& world);

  /// Null if this edition has not been tried yet.
  const Entry* find(const api::LoadedEffect& loaded) const;
  /// Tries to add it to the pass.
  const Entry& add(const api::LoadedEffect& loaded);

 private:
  render::ParticlePass& pass_;
  render::Programs& programs_;
  render::Textures textures_;          // empty; each entry's are its successors
  std::map<uint64_t, Entry> entries_;  // by the generation of the effect's handle
};

}  // namespace polymote::draw
