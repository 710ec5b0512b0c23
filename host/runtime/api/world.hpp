// What a Host holds: a runtime, the loaded effects and their instances.
#pragma once

#include <polymote/polymote.hpp>

#include <memory>
#include <vector>

#include "runtime/api/game_collider.hpp"
#include "runtime/api/gate.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/api/playing.hpp"

namespace polymote::api {

/// Its members throw what the gate turns into messages, so they are called through it.
class World {
 public:
  /// Throws std::invalid_argument.
  explicit World(HostOptions given);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  static World& of(const Host& host) { return *host.world_; }

  Loaded& find(EffectId id) const;
  Playing& find(InstanceId id) const;

  EffectId load(const std::string& path, const LoadOptions& how);
  void reload(Loaded& loaded);
  void swap_language(Loaded& loaded, std::string_view language, std::string_view emitter);
  void unload(Loaded& loaded);

  InstanceId play(Loaded& loaded, const PlayOptions& how);
  void advance(double seconds);

  /// Before it is destroyed. It passes the gate itself, as a script's finaliser may call the game, and that the host.
  void close();

  const HostOptions options;
  Gate gate;
  Runtime runtime;
  const GameCollider collider;
  Handles<EffectId, Loaded> effects;
  Handles<InstanceId, Playing> instances;
  std::vector<EffectEvent> events;

 private:
  void warn_of_rejected_plugins();
  void replace(Loaded& loaded, std::unique_ptr<Edition> edition, const FileSet& changed);

  bool has_loaded_ = false;
  uint64_t plays_ = 0;
};

/// Throws Refusal if it has emitters on a GPU that cannot be used now.
void require_reachable(const Loaded& loaded);

/// These throw Refusal, with the nearest name.
size_t emitter_named(const EffectDescription& effect, std::string_view name);
/// A param's index, and the value kept within its range.
std::pair<size_t, double> param_setting(const EffectDescription& effect, std::string_view name, double value);

}  // namespace polymote::api
