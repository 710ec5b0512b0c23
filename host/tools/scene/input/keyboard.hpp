// The keys, as behaviours see them during one step.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace polymote {

/// An index into `key_names`.
enum class Key : uint8_t {};

std::span<const std::string_view> key_names();
std::optional<Key> key_named(std::string_view name);
inline std::string_view name_of(Key key) { return key_names()[static_cast<size_t>(key)]; }

/// What to say of a name that `key_named` does not know.
std::string unknown_key(std::string_view name);

/// It applies from the first step that starts at or after its time.
struct KeyChange {
  double time = 0;
  Key key{};
  bool down = false;

  bool operator==(const KeyChange&) const = default;
};

class Keyboard {
 public:
  /// `replay` is in the order of time.
  explicit Keyboard(std::vector<KeyChange> replay = {}) : replay_(std::move(replay)) {}

  /// A change from a real keyboard, for the next step.
  void change(Key key, bool down) { waiting_.push_back({0, key, down}); }
  bool has_waiting() const { return !waiting_.empty(); }
  /// Moves the other's changes for the next step to this one.
  void take_waiting(Keyboard& other) { waiting_ = std::exchange(other.waiting_, {}); }

  /// Applies the changes that are due at a step that starts at this time.
  void begin_step(double time);

  /// A key that went down and up again since the last step is all three, so that no tap is lost.
  bool held(Key key) const { return down_[static_cast<size_t>(key)] || pressed(key); }
  bool pressed(Key key) const { return pressed_[static_cast<size_t>(key)]; }
  bool released(Key key) const { return released_[static_cast<size_t>(key)]; }

  /// Every change so far, at the time of the step that it applied to. Replayed, they give the same steps.
  std::span<const KeyChange> history() const { return history_; }
  /// The history, and then the changes that are still to be replayed.
  std::vector<KeyChange> all_changes() const;

 private:
  using Keys = std::bitset<UINT8_MAX + 1>;

  void apply(KeyChange change, double time);

  std::vector<KeyChange> replay_;
  size_t replayed_ = 0;
  std::vector<KeyChange> waiting_;
  std::vector<KeyChange> history_;
  Keys down_;
  Keys pressed_;
  Keys released_;
};

}  // namespace polymote
