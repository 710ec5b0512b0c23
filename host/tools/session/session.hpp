// An effect or a scene that plays on while its files, languages, tiers and keys change.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/platform/watcher.hpp"
#include "tools/scene/scene.hpp"
#include "tools/session/document.hpp"
#include "tools/session/timeline.hpp"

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

  /// Valid until the next `refresh` or `seek`.
  Scene& scene() { return *scene_; }

  /// Sees each new scene while the old one still exists, and may refuse it by throwing Error. If `files_changed`,
  /// textures, shaders and the view may have too.
  std::function<void(Scene& scene, bool files_changed)> before_replacing = [](Scene&, bool) {};

  /// An error stops one emitter or behaviour until the next change.
  void step();

  /// Goes towards this step, and ends with the bits of playing there with the present files and values. True once it
  /// has arrived or failed. Until then the scene is never at an earlier step than it was.
  bool seek(uint64_t step, const HasTime& has_time);
  /// Makes later seeks quick, up to this step. False if nothing is left to do.
  bool fill_snapshots(uint64_t step, const HasTime& has_time);
  /// Whether a change since the last call would have made the particles differ, had it been there from the start.
  bool take_outdated() { return std::exchange(outdated_, false); }
  Timeline& timeline() { return timeline_; }

  /// Takes in saved files and whatever has been asked for. True if the scene was replaced. Inside a callback it does
  /// nothing, and the changes wait.
  bool refresh();

  /// From time 0, with the present choices.
  void restart();
  /// Plays something else, and forgets the choices.
  void open(Loader loader) { other_ = std::move(loader); }

  /// Those whose plugin has loaded and in which the owner's script exists.
  std::vector<std::string> languages(const ScriptOwner& owner);
  void choose_language(const ScriptOwner& owner, const std::string& language);
  void choose_tier(const ScriptOwner& emitter, Tier tier);
  /// Gives an emitter's new name its language, tier, mute and solo. The old name keeps what an undo would need.
  void carry_choices(const ScriptOwner& emitter, const std::string& name);

  /// Its edits take effect at the next `refresh`. They last through reloads, until a save changes that very key.
  Document& document() { return source_.document; }
  /// One of the scene's effects, with the edits so far and what the loader has chosen for it.
  SceneEffect edited(const std::filesystem::path& effect) const { return edited(source_, effect); }

  /// An emitter that is muted, or that is not the solo one, is simulated but not drawn.
  bool is_muted(const ScriptOwner& emitter) const { return muted_.contains(emitter); }
  void set_muted(const ScriptOwner& emitter, bool muted);
  const std::optional<ScriptOwner>& solo() const { return solo_; }
  void set_solo(std::optional<ScriptOwner> emitter);

  bool has_unsaved() const { return source_.document.has_unsaved(); }
  /// Writes the edits to their files. False if that failed, with the reason in `errors`.
  bool save();

  /// Of the last change that failed, and of the callbacks that have failed since the last that did not.
  std::vector<Diagnostic> errors() const;

 private:
  /// What the author has changed in the viewer.
  struct Choices {
    std::map<ScriptOwner, std::string> languages;
    std::map<ScriptOwner, Tier> tiers;
  };

  /// What the files held when they last loaded.
  struct Source {
    SceneDescription description;
    Document document;  // with the edits since
  };

  static SceneEffect edited(const Source& source, const std::filesystem::path& file);
  Document empty_document();
  Source load(const Loader& loader, const Document& earlier);
  SceneDescription with_choices(const Source& source, const Choices& choices);
  void set_edited_params();
  void hide_emitters();
  std::unique_ptr<Scene> successor(const Source& source, const Choices& choices, bool reread);
  void install(std::unique_ptr<Scene> scene, bool files_changed);
  bool attempt(std::optional<Diagnostic>& error, const std::function<void()>& change);
  void note_change(bool files_were_read);
  bool take_files();
  bool take_choices();
  bool take_other();
  Setting edited_view() const;
  FileSet files_in_use() const;

  Client& client_;
  DiagnosticSink report_;  // the client's own
  Loader loader_;
  SceneOptions options_;
  Source source_;
  uint64_t revision_ = 0;  // of the document, when it was last taken in
  Choices choices_;        // those in force
  Watcher watcher_;
  std::unique_ptr<Scene> scene_;
  Timeline timeline_;
  std::string signature_;  // see simulation_signature
  FileSet saved_;          // since the files last loaded
  Setting view_;           // the keys that decided the scene's view
  bool outdated_ = false;
  uint64_t steps_ = 0;  // of this scene
  bool busy_ = false;

  std::set<ScriptOwner> muted_;
  std::optional<ScriptOwner> solo_;
  bool hides_ = false;  // any emitter

  // What has been asked for.
  Choices wanted_;
  bool wants_rebuild_ = false;
  bool wants_files_ = false;
  bool wants_restart_ = false;
  Loader other_;

  std::optional<Diagnostic> file_error_;
  std::optional<Diagnostic> request_error_;
  /// Shared with the client's `report`, which may outlive a constructor that throws.
  std::shared_ptr<std::vector<Diagnostic>> faults_ = std::make_shared<std::vector<Diagnostic>>();
};

}  // namespace polymote
