// An object's script, and what it can see: `body`, `keys` and `effects`, described as data for its plugin to bind.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "runtime/script/script.hpp"
#include "tools/scene/attached.hpp"
#include "tools/scene/body.hpp"
#include "tools/scene/keyboard.hpp"

namespace polymote {

/// What every behaviour can see. Its functions work only as part of Surroundings.
const pm_environment& behaviour_environment();

/// The environment of one behaviour. Its functions find their way back here from the script that calls them.
struct Surroundings : pm_environment {
  Surroundings(const ObjectDescription& own, Body& own_body,
               std::span<const std::unique_ptr<AttachedEffect>> own_effects, const Keyboard& keys);

  Body& body;
  const Keyboard& keyboard;
  const ObjectDescription& object;
  std::span<const std::unique_ptr<AttachedEffect>> effects;  // in the order of the description's
  mutable std::string fault;                                 // the last that a function raised
  /// While a script starts again in the middle of a run, its orders to the body and the effects are ignored.
  bool resuming = false;
};

class Behaviour {
 public:
  /// Loads the script and runs its top-level code. Throws Error, as the other members do.
  Behaviour(Plugin& plugin, const Surroundings& surroundings, Runtime& runtime, uint64_t seed);

  Script& script() { return script_; }

  void start();
  void update(uint64_t step, double dt);

  /// For a successor of its object.
  void move_to(const Surroundings& surroundings);

  const Script& script() const { return script_; }
  /// Those that the script defines.
  std::vector<std::string_view> callbacks();

 private:
  Surroundings surroundings_;
  RandomKey<uint32_t> key_;
  bool updates_ = false;
  Script script_;
};

}  // namespace polymote
