// The files that the editor has open: their edited text, the keys in it, the undo history, and saving.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "common/toml/key_info.hpp"
#include "common/toml/values.hpp"
#include "tools/scene/description.hpp"
#include "tools/session/key_path.hpp"

namespace polymote {

/// A file's text, and what the effect reader makes of it.
struct Draft {
  std::string text;
  Setting values;
  KeyInfo keys;
  SceneEffect effect;        // these two are empty for a scene's own file
  std::optional<View> view;  // of an effect that plays alone
};

/// The text is the one truth. An edit changes it only if the effect reader accepts the result. One that is refused
/// returns false and says why in `refusal`. A `file` is that of the scene, or of one of its effects.
class Document {
 public:
  using Path = std::filesystem::path;
  /// Fills in a draft's `keys` and `effect` from its text. Throws Error, and leaves the keys that it got to.
  using Reader = std::function<void(const Path& file, Draft& draft)>;

  explicit Document(Reader reader) : reader_(std::move(reader)) {}

  /// A copy that has these files as they are on the disk now, with the edits and the history carried over. Where a
  /// file has changed a key that was also edited, the file wins. Throws Error.
  Document reopened(const std::vector<Path>& files, const Reader& from_disk) const;

  /// It stays as it is through later edits.
  std::shared_ptr<const Draft> draft(const Path& file) const { return files_.at(file).draft; }
  /// As the file was when it was opened.
  const SceneEffect& as_opened(const Path& file) const { return files_.at(file).as_opened; }
  /// Null if the reader asks for no such key. It is valid until the next edit.
  const KeyInfo* key(const Path& file, const KeyPath& path) const;
  /// As it is written or inherited, or else its default. A number that follows a param is the string "$name".
  std::optional<Setting> get(const Path& file, const KeyPath& path) const;

  /// Numbers are written in full, so round those that come from the pointer. An index past a list's end appends. If
  /// the value needs another key of its table changed or removed, as `stretch` needs `align`, that is done too.
  bool set(const Path& file, const KeyPath& path, const Setting& value);
  /// Back to the default, or to what is inherited.
  bool remove(const Path& file, const KeyPath& path);
  /// Any other change of the file's own values.
  bool edit(const Path& file, const std::function<void(Setting& values)>& change);

  /// The edits between these two are one step of undo.
  void begin_gesture();
  void end_gesture() { gesture_.reset(); }

  bool can_undo() const { return !undo_.empty(); }
  bool can_redo() const { return !redo_.empty(); }
  bool undo() { return travel(undo_, redo_); }
  bool redo() { return travel(redo_, undo_); }

  /// It grows with each change.
  uint64_t revision() const { return revision_; }
  /// Why the last edit was refused, if it was.
  const std::optional<Diagnostic>& refusal() const { return refusal_; }
  /// The other keys that the last edit changed, such as `align = "velocity"`, or nothing.
  const std::string& side_effects() const { return side_effects_; }
  void forget_outcome() {
    refusal_.reset();
    side_effects_.clear();
  }
  bool has_set_param(const Path& file, const std::string& name) const { return set_params_.contains({file, name}); }

  /// Whether it is a script without an effect file, and has not been edited.
  bool is_bare(const Path& file) const;
  bool has_unsaved() const;
  /// Replaces each edited file atomically. Throws Error, and leaves a file alone, if it has changed on the disk.
  void save();

 private:
  using SharedDraft = std::shared_ptr<const Draft>;

  struct File {
    std::string bytes;  // on the disk; empty for a bare script
    std::string saved;  // the text that those stand for
    SceneEffect as_opened;
    SharedDraft draft;
  };

  struct Step {
    Path file;
    std::string text;
  };

  struct Gesture {
    Path file;
    SharedDraft start;  // null until the gesture has edited something
    KeyPath only_path;  // empty once it has set more than one
    bool has_step = false;
    std::deque<Step> redo;  // as it was
  };

  static SharedDraft read(const Reader& reader, const Path& file, std::string text);
  SharedDraft with_needs_met(const Path& file, const Draft& start, const Setting& values, const KeyPath& path,
                             std::set<std::string> settled, int& tries);
  bool change(const Path& file, const KeyPath& path, const std::function<SharedDraft(const SharedDraft&)>& make);
  bool travel(std::deque<Step>& from, std::deque<Step>& to);

  Reader reader_;
  std::map<Path, File> files_;
  std::deque<Step> undo_;
  std::deque<Step> redo_;
  std::optional<Gesture> gesture_;
  std::set<std::pair<Path, std::string>> set_params_;
  uint64_t revision_ = 0;
  std::optional<Diagnostic> refusal_;
  std::string side_effects_;
};

/// Those in and just below the folder that have one of these extensions, relative to it and in order.
std::vector<std::string> files_in(const std::filesystem::path& folder, const std::string& extensions);

/// Null if there is none.
const KeyInfo* key_at(const KeyInfo& table, const KeyPath& path);
Setting* value_at(Setting& table, const KeyPath& path);

}  // namespace polymote
