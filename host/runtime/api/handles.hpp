// Values behind generation-counted handles, in the order in which they were added.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <stdexcept>
#include <utility>
#include <vector>

namespace polymote::api {

/// A handle has its slot in these low bits, and its generation above them, as polymote::Handle knows.
inline constexpr unsigned slot_bits = 24;

/// Never 0, and never the same twice in a process, so that no host accepts another's handle.
inline uint64_t next_generation() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

/// `Value` has a member `id`. A value never moves.
template <class Value>
class Handles {
 public:
  Value& add(Value value) {
    if (free_.empty()) {
      if (slots_.size() >> slot_bits != 0) throw std::length_error("the host has too many effects or instances");
      slots_.emplace_back();
      free_.reserve(slots_.capacity());  // so that removing cannot fail
      free_.push_back(slots_.size() - 1);
    }
    value.id = next_generation() << slot_bits | free_.back();
    const auto place = values_.insert(values_.end(), std::move(value));
    slots_[free_.back()] = {place->id, place};
    free_.pop_back();
    return *place;
  }

  /// Null if the handle is stale.
  Value* find(uint64_t id) const {
    const size_t slot = slot_of(id);
    return id != 0 && slot < slots_.size() && slots_[slot].id == id ? &*slots_[slot].place : nullptr;
  }

  void remove(Value& value) {
    const size_t slot = slot_of(value.id);
    slots_[slot].id = 0;
    free_.push_back(slot);
    values_.erase(slots_[slot].place);
  }

  template <class Test>
  void remove_if(Test test) {
    for (auto next = values_.begin(); next != values_.end();) {
      if (Value& value = *next++; test(value)) remove(value);
    }
  }

  size_t size() const { return values_.size(); }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }

 private:
  struct Slot {
    uint64_t id = 0;
    typename std::list<Value>::iterator place;
  };

  static size_t slot_of(uint64_t id) { return id & ((uint64_t{1} << slot_bits) - 1); }

  std::list<Value> values_;
  std::vector<Slot> slots_;
  std::vector<size_t> free_;
};

}  // namespace polymote::api
