// Plays an effect from text, in this process, with the real plugins.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/sim/instance.hpp"

namespace polymote::test {

/// A new empty folder, removed with this object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

/// From the disk. Throws Error, also if a script does not exist.
EffectDescription read_effect(const std::filesystem::path& file);

/// The tiers that compile and can run on this machine.
std::vector<Tier> compiled_tiers();

/// An effect file with one emitter, whose `count` particles are born at 0, live long and are moved only by the script.
/// `more` is added to the emitter's table.
std::string burst_effect(std::string_view script, size_t count, std::string_view more = "");

class Playground {
 public:
  using Files = std::map<std::string, std::string>;

  /// Writes the files to a folder, and plays "effect.toml". An error while loading is kept like any other.
  explicit Playground(const Files& files, Tier tier = Tier::automatic, unsigned threads = 1, uint64_t seed = 0,
                      GpuOpener open_gpu = {});

  /// Plays the effect anew, with seed 0. Throws Error.
  Instance& restart(const InstanceOptions& options);

  /// False once anything has failed.
  bool step(size_t steps = 1);

  /// A float32 field or attribute of an emitter's particles, by rising id.
  std::vector<float> values(std::string_view field, size_t emitter = 0) const;
  std::vector<int64_t> ids(size_t emitter = 0) const;
  CallbackStatus status(std::string_view callback, size_t emitter = 0);

  /// The first error, if any. Its file is relative to the folder.
  std::optional<Diagnostic> error() const;
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  const std::string& printed() const { return printed_; }
  /// How often each was sent in the calls of `step`.
  const std::map<std::string, uint64_t>& event_counts() const { return event_counts_; }

  const Folder& folder() const { return folder_; }
  Runtime& runtime() { return runtime_; }
  Effect& effect() { return *effect_; }
  /// Throws if the effect did not load.
  Instance& instance() const;

 private:
  void keep(Diagnostic diagnostic);

  Folder folder_;
  std::vector<Diagnostic> diagnostics_;
  std::string printed_;
  std::map<std::string, uint64_t> event_counts_;
  Runtime runtime_;
  std::unique_ptr<Effect> effect_;
  std::unique_ptr<Instance> instance_;
};

/// Where two playgrounds' particles first differ in their bits (all NaNs being equal), or nothing.
std::string first_difference(Playground& one, Playground& other);

}  // namespace polymote::test
