// One reading of an effect's files, compiled ahead so that playing it needs neither the disk nor the compiler.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "runtime/api/effect_info.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/sim/instance.hpp"

namespace polymote {
class StandIn;
}

namespace polymote::api {

/// All that says how to load an effect. A reload uses it again.
struct LoadSettings {
  // By emitter; "" stands for all the others.
  template <class Choice>
  using Choices = std::map<std::string, Choice, std::less<>>;

  std::string path;
  std::string game;  // a StandIn, if it is not empty
  Choices<std::string> languages;
  Choices<Tier> tiers;
  std::optional<Precision> precision;
  std::optional<double> steps_per_second;
  std::optional<std::string> text;  // these four are as in pm_tool_load_desc
  std::string* keys = nullptr;
  std::map<std::string, double> params;
  std::vector<std::string> scripts;
  InstanceOptions instances;
  std::shared_ptr<const Obstacles> obstacles;  // owns those of `instances`
  bool describe_only = false;
  bool warm_up = true;
  bool prewarm = true;
  bool unit_rotations = false;
  bool merge_instances = false;
};

/// Runs `work`. An Error that it throws gets its source line from these files.
template <class Work>
auto quoting(FileSystem& files, Work work) {
  try {
    return work();
  } catch (Error& error) {
    error.diagnostic() = files.quoted(error.diagnostic());
    throw;
  }
}

class CompiledEffect {
 public:
  /// Throws Error.
  CompiledEffect(Runtime& runtime, ApiGuard& guard, LoadSettings how, std::shared_ptr<FileSystem> read_so_far,
                 FileSet changed_files = {}, const CompiledEffect* predecessor = nullptr);

  /// Throws ApiError if it was only described.
  Effect& effect();
  /// False while it has emitters on a GPU whose context is not current.
  bool is_reachable() const { return !uses_gpu_ || effect_->is_reachable(); }
  /// See Effect::trim.
  void trim() {
    if (effect_) effect_->trim();
  }
  const EffectDescription& description() const { return effect_ ? effect_->description() : description_; }
  const pm_effect_info& info() const { return info_.get(); }

  /// Those that it names, and the helpers that its scripts have read.
  std::vector<std::filesystem::path> files_in_use() const;

  const uint64_t serial = reserve_generations();  // no other compiled effect has it
  const LoadSettings settings;
  const std::shared_ptr<FileSystem> files;
  const FileSet changed;  // since its predecessor was read

 private:
  EffectDescription describe(Plugins& plugins) const;
  std::shared_ptr<const FunctionTable> load_stand_in(Runtime& runtime, const CompiledEffect* predecessor);
  bool warm_up(ApiGuard& guard, uint64_t seed);

  bool uses_gpu_ = false;
  EffectDescription description_;
  EffectInfo info_;
  std::shared_ptr<StandIn> stand_in_;
  std::unique_ptr<Effect> effect_;
  std::unique_ptr<Instance> warm_up_;  // kept, so that native code stays loaded between plays
};

/// Throws ApiError if there is none.
const Plugin& plugin_named(Plugins& plugins, std::string_view language);

}  // namespace polymote::api
