// One reading of an effect's files, compiled ahead so that playing it needs neither the disk nor the compiler.
#pragma once

#include <polymote/polymote.hpp>

#include <map>
#include <memory>
#include <string>

#include "common/files/file_system.hpp"
#include "runtime/api/gate.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/sim/effect.hpp"

namespace polymote::api {

/// All that says how to load an effect.
struct Recipe {
  std::string path;
  Tier tier = Tier::automatic;
  std::map<std::string, std::string, std::less<>> languages;  // by emitter; "" stands for all the others
  InstanceOptions instances;
};

/// Runs `work` with an effect's files in use. An Error leaves as a Message, with its source line from those files.
template <class Work>
auto with_files(const std::shared_ptr<FileSystem>& files, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw message_of(files->quoted(error.diagnostic()));  // NOLINT(*-exception-baseclass)
  }
}

class Edition {
 public:
  /// Throws Message or Refusal.
  Edition(Runtime& runtime, Gate& gate, Recipe how, std::shared_ptr<FileSystem> read_so_far);
  ~Edition();

  Effect& effect() { return *effect_; }
  const EffectDescription& description() const { return effect_->description(); }

  const uint64_t serial = next_generation();  // no other edition has it
  const Recipe recipe;
  std::shared_ptr<FileSystem> files;

 private:
  EffectDescription describe(Plugins& plugins) const;
  void rehearse(Gate& gate, uint64_t seed);

  std::unique_ptr<Effect> effect_;
  std::unique_ptr<Instance> rehearsal_;  // kept, so that native code stays loaded between plays
};

/// Throws Refusal if there is none.
const Plugin& plugin_named(Plugins& plugins, std::string_view language);

}  // namespace polymote::api
