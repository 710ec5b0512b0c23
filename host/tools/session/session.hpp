// An effect or a scene that plays on while its files, languages, tiers and numbers change.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/platform/watcher.hpp"
#include "tools/scene/scene.hpp"
#include "tools/session/knob.hpp"

namespace polymote::live {

/// An emitter of an effect file; or an object's behaviour, where `effect` is empty.
struct Owner {
  std::filesystem::path effect;
  std::string name;

  auto operator<=>(const Owner&) const = default;
};

/// Changes are only noted when they are asked for, and `refresh` makes them. Each gives a new Scene that carries on
/// from the old one. One that fails leaves the old one playing, and says why in `errors`.
class Session {
 public:
  /// Reads the files afresh each time. Throws std::runtime_error, or Error.
  using Loader = std::function<SceneDescription(Plugins&)>;

  /// Throws what the loader does, or Error, if the first load fails.
  Session(RuntimeOptions runtime_options, Loader loader, SceneOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Runtime& runtime() { return runtime_; }
  /// Valid until the next `refresh`.
  Scene& scene() { return *scene_; }

  /// Sees each new scene while the old one still exists, and may refuse it by throwing Error. If `files_changed`,
  /// textures and shaders may have too.
  std::function<void(Scene& scene, bool files_changed)> before_replacing = [](Scene&, bool) {};

  /// An error stops one emitter or behaviour until the next change.
  void step();

  /// Takes in saved files and whatever has been asked for. True if the scene was replaced. Inside a callback it does
  /// nothing, and the changes wait.
  bool refresh();

  /// As if every file had been saved.
  void reload();
  /// From time 0, with the present choices and knobs. `with_keys` replays the keys so far, for going back in time.
  void restart(bool with_keys = false);
  /// Plays something else, and forgets the choices and knobs.
  void open(Loader loader);

  /// Those whose plugin has loaded and in which the owner's script exists.
  std::vector<std::string> languages(const Owner& owner);
  void choose_language(const Owner& owner, const std::string& language);
  Tier tier(const Owner& emitter) const;
  void choose_tier(const Owner& emitter, Tier tier);

  /// A turned knob keeps its numbers through reloads, until a save changes that very setting.
  std::optional<Numbers> read(const Knob& knob) const;
  void turn(const Knob& knob, const Numbers& numbers);
  bool has_unsaved() const;
  /// Writes the turned knobs to their effect files. False if any could not be, with the reason in `errors`.
  bool save();

  /// Of the last change that failed, and of the callbacks that have failed since the last that did not.
  std::vector<Diagnostic> errors() const;

 private:
  struct Turned {
    Numbers in_file;
    Numbers numbers;
    bool saved = false;
  };

  /// What the author has changed in the viewer.
  struct Choices {
    std::map<Owner, std::string> languages;
    std::map<Owner, Tier> tiers;
    std::map<Knob, Turned> knobs;
  };

  /// What the files held when they last loaded.
  struct Source {
    SceneDescription description;
    std::map<std::filesystem::path, std::string> bytes;  // of the effect files
  };

  RuntimeOptions listening(RuntimeOptions options);
  Source load(const Loader& loader);
  SceneDescription described(const Source& source, const Choices& choices);
  SceneOptions options_for(const Choices& choices) const;
  std::unique_ptr<Scene> start(const Source& source, const Choices& choices, std::vector<KeyChange> keys);
  std::unique_ptr<Scene> next(const Source& source, const Choices& choices, const FileSet& changed);
  void install(std::unique_ptr<Scene> scene, bool files_changed);
  template <class Change>
  bool attempt(std::optional<Diagnostic>& error, Change change);
  void look_for_saves();
  bool take_files();
  bool take_choices();
  bool take_other();
  FileSet files_in_use() const;
  void watch_files();

  DiagnosticSink report_;
  Runtime runtime_;
  Loader loader_;
  SceneOptions options_;
  Source source_;
  Choices choices_;  // those in force
  Watcher watcher_;
  std::unique_ptr<Scene> scene_;
  uint64_t steps_ = 0;  // of this scene
  bool busy_ = false;

  // What has been asked for.
  Choices wanted_;
  bool wants_rebuild_ = false;
  bool wants_files_ = false;
  FileSet changed_;                                // since the files last loaded
  std::optional<std::vector<KeyChange>> restart_;  // with the keys to replay
  Loader other_;

  std::optional<Diagnostic> file_error_;
  std::optional<Diagnostic> request_error_;
  std::vector<Diagnostic> faults_;
};

}  // namespace polymote::live
