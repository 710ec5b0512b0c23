#include "tools/scene/input/keyboard.hpp"

#include <unordered_map>

#include "common/text/names.hpp"

namespace polymote {

std::span<const std::string_view> key_names() {
  // clang-format off
  static const std::vector<std::string_view> names{
      "up", "down", "left", "right", "space", "enter", "tab", "shift", "ctrl", "alt", "backspace", "escape",
      "insert", "delete", "home", "end", "page_up", "page_down",
      "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
      "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
      "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
      "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12"};
  // clang-format on
  return names;
}

std::optional<Key> key_named(std::string_view name) {
  static const auto keys = [] {
    std::unordered_map<std::string_view, Key> by_name;
    for (const std::string_view known : key_names()) by_name.emplace(known, static_cast<Key>(by_name.size()));
    return by_name;
  }();
  const auto found = keys.find(name);
  return found == keys.end() ? std::nullopt : std::optional(found->second);
}

std::string unknown_key(std::string_view name) { return "there is " + none_among(key_names(), name, "key"); }

void Keyboard::begin_step(double time) {
  pressed_.reset();
  released_.reset();
  for (; replayed_ < replay_.size() && replay_[replayed_].time <= time; ++replayed_) apply(replay_[replayed_], time);
  for (const KeyChange& change : waiting_) apply(change, time);
  waiting_.clear();
}

std::vector<KeyChange> Keyboard::all_changes() const {
  std::vector<KeyChange> changes = history_;
  changes.insert(changes.end(), replay_.begin() + static_cast<std::ptrdiff_t>(replayed_), replay_.end());
  return changes;
}

void Keyboard::apply(KeyChange change, double time) {
  const auto index = static_cast<size_t>(change.key);
  if (down_[index] == change.down) return;
  down_[index] = change.down;
  (change.down ? pressed_ : released_).set(index);
  change.time = time;
  history_.push_back(change);
}

}  // namespace polymote
