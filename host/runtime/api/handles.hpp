// Values behind generation-counted handles, in the order in which they were added.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <utility>
#include <vector>

namespace polymote::api {

/// Never 0, and never the same twice in a process, so that no host accepts another's handle.
uint64_t next_generation();

/// `Value` has a member `id`. A value never moves.
template <class Id, class Value>
class Handles {
 public:
  Value& add(Value value) {
    if (free_.empty()) {
      slots_.emplace_back();
      free_.reserve(slots_.capacity());  // so that removing cannot fail
      free_.push_back(static_cast<uint32_t>(slots_.size() - 1));
    }
    value.id = {free_.back(), next_generation()};
    const auto place = values_.insert(values_.end(), std::move(value));
    slots_[free_.back()] = {place->id.generation, place};
    free_.pop_back();
    return *place;
  }

  /// Null if the handle is stale.
  Value* find(Id id) const {
    return id && id.slot < slots_.size() && slots_[id.slot].generation == id.generation ? &*slots_[id.slot].place
                                                                                        : nullptr;
  }

  void remove(Value& value) {
    const uint32_t slot = value.id.slot;
    slots_[slot].generation = 0;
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
    uint64_t generation = 0;
    typename std::list<Value>::iterator place;
  };

  std::list<Value> values_;
  std::vector<Slot> slots_;
  std::vector<uint32_t> free_;
};

}  // namespace polymote::api
