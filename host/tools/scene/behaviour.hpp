// An object's script, and what it can see: `body`, `keys` and `effects`, described as data for its plugin to bind.
#pragma once

#include <string>

#include "tools/scene/scene.hpp"

namespace polymote {

/// What a behaviour can see, beyond the host's own functions.
const pm_environment& behaviour_environment();

/// What the functions of one behaviour act on.
struct BehaviourContext {
  Scene* scene;
  Object* object;
  /// While a script starts again in the middle of a run, its commands to the body and the effects are ignored.
  bool resuming = false;
  std::string error;  // the last that a function raised
};

class Behaviour {
 public:
  /// Loads the script and runs its top-level code. It reads the disk, unless it has the files of another behaviour.
  /// Throws Error, as the other members do.
  Behaviour(BehaviourContext given, uint64_t seed, const Behaviour* files_of, bool lint);
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;
  ~Behaviour() { pm_tool_unload_script(client_.host(), script_); }

  void start();
  void update(uint64_t step, double dt);

  bool has_callbacks() const { return starts_ || updates_; }
  /// Whether the script or a helper now holds other bytes on the disk.
  bool has_changed() const { return client_.call(pm_tool_script_changed, script_); }
  /// Adds the script, and the helpers that it has read.
  void list_files(FileSet& files) const;

  BehaviourContext context;

 private:
  Client& client_;
  pm_tool_script* script_ = nullptr;
  bool starts_ = false;
  bool updates_ = false;
};

}  // namespace polymote
