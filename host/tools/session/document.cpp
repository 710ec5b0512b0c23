#include "tools/session/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text/text.hpp"
#include "tools/platform/write_file.hpp"
#include "tools/session/merge.hpp"
#include "tools/session/toml_text.hpp"

namespace polymote {
namespace {

constexpr size_t most_undo_steps = 500;
constexpr size_t most_files_seen = 5000;
constexpr int most_tries = 24;  // of other keys' values, for one edit

bool is_bare_script(const Document::Path& file) { return lower_case(file.extension().string()) != ".toml"; }

/// The text to edit, for a file that holds these bytes.
std::string editable_text(const Document::Path& file, const std::string& bytes) {
  if (!is_bare_script(file)) return is_utf16(bytes) ? text_of(file, bytes) : bytes;
  return fmt::format("[[emitter]]\nscript = {}\nrate = 100\n",
                     spelt(string_value(printable(decode_text(file.filename().string()), SIZE_MAX))));
}

[[noreturn]] void refuse_to_save(const Document::Path& file, std::string_view why) {
  throw Error({file.string()}, fmt::format("cannot save: {}", why));
}

std::optional<Setting> value_or_default(const KeyInfo& table, const KeyPath& path) {
  const KeyInfo* const key = key_at(table, path);
  return key == nullptr ? std::nullopt : key->value ? key->value : key->fallback;
}

/// Makes the tables and lists on the way. A table or a list is inherited whole, so the effect gets a copy to change.
Setting& own_value(Setting& values, const KeyInfo& keys, const KeyPath& path) {
  Setting* value = &values;
  KeyPath so_far;
  for (const KeyStep& step : path) {
    so_far.push_back(step);
    if (step.is_index()) {
      value->kind = Setting::Kind::list;
      value = step.index < value->items.size() ? &value->items[step.index] : &value->items.emplace_back();
    } else if (Setting* const member = member_of(*value, step.key)) {
      value = member;
    } else {
      const KeyInfo* const key = key_at(keys, so_far);
      value = &set_member(*value, step.key, key != nullptr && key->inherited ? *key->value : Setting{});
    }
  }
  return *value;
}

/// The keys of a table that a message names, in the order in which it does.
std::vector<const KeyInfo*> named_in(std::string_view message, const KeyInfo& table) {
  std::vector<const KeyInfo*> named;
  for (const KeyInfo& key : table.keys) {
    if (has_word(message, key.name)) named.push_back(&key);
  }
  std::ranges::stable_sort(named, {}, [&](const KeyInfo* key) { return message.find(key->name); });
  return named;
}

}  // namespace

std::vector<std::string> files_in(const std::filesystem::path& folder, const std::string& extensions) {
  std::vector<std::string> files;
  std::error_code error;
  std::filesystem::recursive_directory_iterator entry(
      folder, std::filesystem::directory_options::skip_permission_denied, error);
  for (size_t seen = 0; !error && entry != end(entry) && seen < most_files_seen; ++seen, entry.increment(error)) {
    const std::filesystem::path& file = entry->path();
    if (entry.depth() > 0 || file.filename().string().starts_with('.')) entry.disable_recursion_pending();
    if (file.has_extension() &&
        (extensions + ' ').find(lower_case(file.extension().string()) + ' ') != std::string::npos)
      files.push_back(decode_text(file.lexically_relative(folder).string()));
  }
  std::ranges::sort(files);
  return files;
}

const KeyInfo* key_at(const KeyInfo& table, const KeyPath& path) {
  const KeyInfo* key = &table;
  for (const KeyStep& step : path) {
    key = !step.is_index() ? key->find(step.key) : step.index < key->keys.size() ? &key->keys[step.index] : nullptr;
    if (key == nullptr) break;
  }
  return key;
}

Setting* value_at(Setting& table, const KeyPath& path) {
  Setting* value = &table;
  for (const KeyStep& step : path) {
    value = !step.is_index()                   ? member_of(*value, step.key)
            : step.index < value->items.size() ? &value->items[step.index]
                                               : nullptr;
    if (value == nullptr) break;
  }
  return value;
}

Document::SharedDraft Document::read(const Reader& reader, const Path& file, std::string text) {
  Draft draft{.text = std::move(text)};
  draft.values = parse_bytes(file, draft.text);
  reader(file, draft);
  return std::make_shared<const Draft>(std::move(draft));
}

Document Document::reopened(const std::vector<Path>& files, const Reader& from_disk) const {
  Document next = *this;
  next.files_.clear();
  next.forget_outcome();
  for (const Path& file : files) {
    File& now = next.files_[file];
    now.bytes = is_bare_script(file) ? "" : read_bytes(file);
    now.saved = editable_text(file, now.bytes);
    now.draft = read(from_disk, file, now.saved);
    now.as_opened = now.draft->effect;
    const auto before = files_.find(file);
    if (before == files_.end()) continue;

    std::string text = before->second.draft->text;
    if (now.saved != before->second.saved) {
      const Setting base = parse_bytes(file, before->second.saved);
      const auto carry_over = [&](std::string& edited) {
        edited = rewritten(file, now.saved, merged(base, parse_bytes(file, edited), now.draft->values));
      };
      carry_over(text);
      for (std::deque<Step>* steps : {&next.undo_, &next.redo_}) {
        for (Step& step : *steps) {
          if (step.file == file) carry_over(step.text);
        }
      }
      if (next.gesture_) next.gesture_ = Gesture{};
    }
    if (text != now.saved) now.draft = read(from_disk, file, std::move(text));
  }
  for (std::deque<Step>* steps : {&next.undo_, &next.redo_})
    std::erase_if(*steps, [&](const Step& step) { return !next.files_.contains(step.file); });
  return next;
}

const KeyInfo* Document::key(const Path& file, const KeyPath& path) const { return key_at(draft(file)->keys, path); }

std::optional<Setting> Document::get(const Path& file, const KeyPath& path) const {
  return value_or_default(draft(file)->keys, path);
}

bool Document::set(const Path& file, const KeyPath& path, const Setting& value) {
  if (path.size() > 1 && path[0].key == "params" && set_params_.emplace(file, path[1].key).second) ++revision_;
  return change(file, path, [&](const SharedDraft& start) {
    const std::optional<Setting> present = value_or_default(start->keys, path);
    if (present && same_value(*present, value)) return start;
    Setting values = start->values;
    Setting& place = own_value(values, start->keys, path);
    std::string name = place.key;
    place = value;
    place.key = std::move(name);
    int tries = most_tries;
    return with_needs_met(file, *start, values, path, {"type"}, tries);
  });
}

bool Document::remove(const Path& file, const KeyPath& path) {
  return change(file, {}, [&](const SharedDraft& start) {
    const KeyInfo* const key = key_at(start->keys, path);
    if (key == nullptr || !key->value || key->inherited) return start;
    Setting values = start->values;
    Setting& parent = own_value(values, start->keys, parent_of(path));
    if (path.back().is_index()) {
      parent.items.erase(parent.items.begin() + static_cast<std::ptrdiff_t>(path.back().index));
    } else {
      remove_member(parent, path.back().key);
    }
    // An empty list says nothing, unless it hides an inherited one.
    if (parent.items.empty() && key_at(start->keys, parent_of(path))->holds != Holds::one) {
      Setting& owner = *value_at(values, parent_of(parent_of(path)));
      if (member_of(owner, "from") == nullptr) remove_member(owner, parent_of(path).back().key);
    }
    int tries = most_tries;
    return with_needs_met(file, *start, values, path, {"type"}, tries);
  });
}

bool Document::edit(const Path& file, const std::function<void(Setting&)>& change_values) {
  return change(file, {}, [&](const SharedDraft& start) {
    Setting values = start->values;
    change_values(values);
    return read(reader_, file, rewritten(file, start->text, values));
  });
}

/// The reader alone knows which keys go together, and its message names them. So this tries the neighbours that the
/// message names, first without each and then with each of its words, until the reader is content. A type that needs a
/// file gets the first that fits. It leaves alone the keys that are `settled`.
Document::SharedDraft Document::with_needs_met(const Path& file, const Draft& start, const Setting& values,
                                               const KeyPath& path, std::set<std::string> settled, int& tries) {
  Draft draft{.text = rewritten(file, start.text, values)};
  draft.values = parse_bytes(file, draft.text);
  try {
    reader_(file, draft);
    return std::make_shared<const Draft>(std::move(draft));
  } catch (const Error& error) {
    const KeyPath table = parent_of(path);
    const KeyInfo* const edited = key_at(start.keys, path);
    // Tuning a number never takes another key away.
    const bool is_tuning = edited != nullptr && edited->value && edited->value->kind == Setting::Kind::number;
    if (path.back().is_index() || is_tuning || table.empty()) throw;

    KeyInfo neighbours = key_at(draft.keys, table) != nullptr ? *key_at(draft.keys, table) : KeyInfo{};
    for (const KeyInfo& key :
         key_at(start.keys, table) != nullptr ? key_at(start.keys, table)->keys : neighbours.keys) {
      if (neighbours.find(key.name) == nullptr) neighbours.keys.push_back(key);
    }
    for (const KeyInfo* key : named_in(error.what(), neighbours)) {
      if (key->name == path.back().key || !settled.insert(key->name).second) continue;
      // A key goes only if the message quotes it, or if one file takes the place of another.
      const bool may_go = std::string_view(error.what()).find('\'' + key->name + '\'') != std::string::npos ||
                          (key->form == Form::file && edited != nullptr && edited->form == Form::file);
      std::vector<std::optional<Setting>> options(may_go && value_at(draft.values, table / key->name) != nullptr ? 1
                                                                                                                 : 0);
      for (const std::string& word : key->form == Form::word ? key->words : std::vector<std::string>())
        options.emplace_back(string_value(word));
      if (key->form == Form::file && !key->value && path.back().key == "type") {
        for (const std::string& name : files_in(normal_path(file).parent_path(), key->extensions))
          options.emplace_back(string_value(name));
      }
      for (const std::optional<Setting>& option : options) {
        if (--tries < 0) throw;
        Setting other = values;
        Setting* const owner = value_at(other, table);
        if (owner == nullptr) throw;
        option ? void(set_member(*owner, key->name, *option)) : remove_member(*owner, key->name);
        try {
          SharedDraft met = with_needs_met(file, start, other, path, settled, tries);
          side_effects_ += side_effects_.empty() ? "" : ", ";
          side_effects_ += option ? fmt::format("set {} = {}", key->name, spelt(*option)) : "removed " + key->name;
          return met;
        } catch (const Error&) {  // the first message is the one to show
        }
      }
    }
    throw;
  }
}

// While a gesture sets one key, each value is applied to the text that it began with. So a drag that returns to its
// start leaves no trace.
bool Document::change(const Path& file, const KeyPath& path,
                      const std::function<SharedDraft(const SharedDraft&)>& make) {
  SharedDraft& present = files_.at(file).draft;
  const bool goes_on = gesture_ && gesture_->start && gesture_->file == file;
  const bool repeats = goes_on && !path.empty() && gesture_->only_path == path;
  SharedDraft next;
  side_effects_.clear();
  try {
    next = make(repeats ? gesture_->start : present);
  } catch (const Error& error) {
    refusal_ = error.diagnostic();
    return false;
  }
  refusal_.reset();
  if (next->text == present->text) return true;

  if (gesture_ && !goes_on) gesture_ = Gesture{file, present, path, false, redo_};
  if (goes_on && !repeats) gesture_->only_path.clear();
  if (gesture_ && next->text == gesture_->start->text) {
    undo_.pop_back();
    redo_ = gesture_->redo;
    gesture_->has_step = false;
  } else if (!gesture_ || !std::exchange(gesture_->has_step, true)) {
    undo_.push_back({file, present->text});
    if (undo_.size() > most_undo_steps) undo_.pop_front();
    redo_.clear();
  }
  present = std::move(next);
  ++revision_;
  return true;
}

void Document::begin_gesture() {
  if (!gesture_) gesture_ = Gesture{};
}

bool Document::travel(std::deque<Step>& from, std::deque<Step>& to) {
  if (gesture_) gesture_ = Gesture{};
  // A step is empty if the file has since overruled its edit.
  while (!from.empty() && from.back().text == draft(from.back().file)->text) from.pop_back();
  if (from.empty()) return false;
  const Step& step = from.back();
  SharedDraft& present = files_.at(step.file).draft;
  try {
    to.push_back({step.file, std::exchange(present, read(reader_, step.file, step.text))->text});
  } catch (const Error& error) {
    refusal_ = error.diagnostic();
    return false;
  }
  from.pop_back();
  forget_outcome();
  ++revision_;
  return true;
}

bool Document::is_bare(const Path& file) const {
  return is_bare_script(file) && draft(file)->text == files_.at(file).saved;
}

bool Document::has_unsaved() const {
  return std::ranges::any_of(files_, [](const auto& file) { return file.second.draft->text != file.second.saved; });
}

void Document::save() {
  for (auto& [path, file] : files_) {
    if (file.draft->text == file.saved) continue;
    if (is_bare_script(path)) {
      refuse_to_save(path, fmt::format("a bare script has no effect file to hold its settings; make a .toml file with "
                                       "[[emitter]] and script = \"{}\", and open that",
                                       printable(path.filename().string())));
    }
    if (is_utf16(file.bytes))
      refuse_to_save(path, "the file is UTF-16; save it as UTF-8 in your editor, and then save here again");
    require_writable(path);
    if (std::error_code ignored; exists(path, ignored) && read_bytes(path) != file.bytes) {
      refuse_to_save(
          path,
          "the file has changed on disk since it last loaded, and is left alone; save again once it has reloaded");
    }
    write_file(path, file.draft->text);
    file.bytes = file.saved = file.draft->text;
  }
}

}  // namespace polymote
