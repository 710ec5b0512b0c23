// An effect or a scene that plays on while its files, languages, tiers and properties change.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/platform/watcher.hpp"
#include "tools/scene/scene.hpp"

namespace polymote {

/// An emitter of an effect file; or an object's behaviour, where `effect` is empty.
struct ScriptOwner {
  std::filesystem::path effect;
  std::string name;

  auto operator<=>(const ScriptOwner&) const = default;
};

/// Changes are only noted when they are asked for, and `refresh` makes them. Each gives a new Scene that carries on
/// from the old one. One that fails leaves the old one playing, and says why in `errors`.
class Session {
 public:
  /// Reads the files afresh each time. Throws std::runtime_error, or Error.
  using Loader = std::function<SceneDescription(Client&)>;

  /// The client outlives it. Throws what the loader does, or Error, if the first load fails.
  Session(Client& client, Loader loader, SceneOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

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

  /// From time 0, with the present choices. `with_keys` replays the keys so far, for going back in time.
  void restart(bool with_keys = false);
  /// Plays something else, and forgets the choices.
  void open(Loader loader) { other_ = std::move(loader); }

  /// Those whose plugin has loaded and in which the owner's script exists.
  std::vector<std::string> languages(const ScriptOwner& owner);
  void choose_language(const ScriptOwner& owner, const std::string& language);
  void choose_tier(const ScriptOwner& emitter, Tier tier);

  /// A property that has been set keeps its numbers through reloads, until a save changes that very key. `effect` is
  /// the file of one of the scene's effects. Numbers that make no sense are ignored.
  std::optional<Numbers> get(const std::filesystem::path& effect, const Property& property) const;
  void set(const std::filesystem::path& effect, const Property& property, const Numbers& numbers);
  bool has_unsaved() const;
  /// Writes the properties that have been set to their effect files. False if that failed, with the reason in `errors`.
  bool save();

  /// Of the last change that failed, and of the callbacks that have failed since the last that did not.
  std::vector<Diagnostic> errors() const;

 private:
  struct Edit {
    Numbers in_file;
    Numbers numbers;
    bool saved = false;
  };

  /// What the author has changed in the viewer.
  struct Choices {
    std::map<ScriptOwner, std::string> languages;
    std::map<ScriptOwner, Tier> tiers;
    std::map<std::pair<std::filesystem::path, Property>, Edit> edits;
  };

  /// What the files held when they last loaded.
  struct Source {
    SceneDescription description;
    std::map<std::filesystem::path, std::string> bytes;  // of the effect files
  };

  Source load(const Loader& loader);
  SceneDescription with_choices(SceneDescription description, const Choices& choices);
  std::unique_ptr<Scene> successor(const Source& source, const Choices& choices, bool reread);
  void install(std::unique_ptr<Scene> scene, bool files_changed);
  bool attempt(std::optional<Diagnostic>& error, const std::function<void()>& change);
  bool take_files();
  bool take_choices();
  bool take_other();
  FileSet files_in_use() const;

  Client& client_;
  DiagnosticSink report_;  // the client's own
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
  std::optional<std::vector<KeyChange>> restart_;  // with the keys to replay
  Loader other_;

  std::optional<Diagnostic> file_error_;
  std::optional<Diagnostic> request_error_;
  /// Shared with the client's `report`, which may outlive a constructor that throws.
  std::shared_ptr<std::vector<Diagnostic>> faults_ = std::make_shared<std::vector<Diagnostic>>();
};

}  // namespace polymote
